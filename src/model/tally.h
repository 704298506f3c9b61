#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "model/model.h"

namespace profilt {

/// What a view tells apart: functions, names, lines or files, numbered from 0.
using Key = Model::Index;

struct Cost {
  double self = 0;
  double total = 0;  ///< A sample counts once, however often the key occurs in its stack.
};

/// The samples below a stack, by their numbers in depth-first order.
struct Run {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// Counts a sample once. Runs either nest or follow each other, so the last one's end is all it needs.
class CountedRuns {
 public:
  /// False if `run` lies within one that came before.
  bool insert(Run run) {
    if (run.first < end_) return false;
    end_ = run.end;
    return true;
  }

 private:
  std::uint64_t end_ = 0;
};

struct Costs {
  void resize(std::size_t key_count);

  std::vector<Cost> by_key;
  std::vector<bool> sampled;         ///< By key: whether any sample has it, even one that weighs nothing.
  std::vector<CountedRuns> counted;  ///< By key.
  double whole = 0;                  ///< What percentages are of: the self weights' magnitudes, added up.
};

/// The weights' absolute values, added up.
double magnitude_of(const std::vector<Model::Sample>& samples);
double magnitude_of(std::span<const Model::Thread> threads);

/// They cancel within a node of the call tree, so a Tally cannot know the whole.
bool has_negative_weights(std::span<const Model::Thread> threads);

/// Counts samples in time that is linear in their number and the stacks', however deep those are.
class Tally {
 public:
  using Index = Model::Index;

  /// `parents` has one for each stack. Where several tallies add to the same sums,
  /// `samples_before` is how many the earlier ones had.
  Tally(std::span<const Index> parents, std::span<const Model::Thread> threads,
        std::uint64_t samples_before = 0);

  /// In depth-first order.
  [[nodiscard]] const std::vector<Model::Sample>& samples() const { return samples_; }

  [[nodiscard]] bool has_samples(Index stack) const { return has_samples_[stack]; }
  [[nodiscard]] Run run_of(Index stack) const { return run_of(chains_[chain_of(stack)]); }
  [[nodiscard]] double weight_of(Run run) const;

  /// Calls `visit(stack, run)` once for each stack that has samples, depth first and callers first.
  /// `frames` is what it is about to read, by stack.
  template <typename Visit>
  void for_each_stack(std::span<const Index> frames, Visit visit) const {
    for_each_chain(frames, [&](const Chain& chain) {
      for (Index stack = chain.first; stack <= chain.last; ++stack) visit(stack, run_of(chain));
    });
  }

  /// `costs` must have room for every key.
  void add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const;

 private:
  /// Consecutive stacks, each the only callee of the one before, that have the same samples. A recorder adds
  /// one for each new sample, so there are far fewer of them than of stacks.
  struct Chain {
    Index first;
    Index last;
    Index parent;    // A chain.
    Index size = 0;  // Of its run.
    Index end = 0;
  };

  /// 64 stacks.
  struct Block {
    std::uint64_t ends = 0;  // A bit for each that is the last of a chain.
    Index chains_before = 0;
  };

  [[nodiscard]] Index chain_of(Index stack) const {
    const Block& block = blocks_[stack / 64];
    return block.chains_before + static_cast<Index>(std::popcount(block.ends & ((1ULL << stack % 64) - 1)));
  }
  [[nodiscard]] Run run_of(const Chain& chain) const {
    return {before_ + chain.end - chain.size, before_ + chain.end};
  }

  void find_chains(std::span<const Index> parents, std::span<const Model::Thread> threads);
  Index place_runs();
  void sum_weights();
  void for_each_chain(std::span<const Index> frames, const std::function<void(const Chain&)>& visit) const;

  std::uint64_t before_;
  std::vector<Block> blocks_;
  std::vector<Chain> chains_;
  std::vector<bool> has_samples_;
  std::vector<Model::Sample> samples_;
  std::vector<std::pair<double, double>> weight_before_{{0, 0}};  // And what that sum lost to rounding.
};

}  // namespace profilt
