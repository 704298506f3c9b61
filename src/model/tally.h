#pragma once

#include <cstdint>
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

  /// `parents` has one for each stack, and must outlive this. Where several tallies add to the same sums,
  /// `samples_before` is how many the earlier ones had.
  Tally(std::span<const Index> parents, std::span<const Model::Thread> threads,
        std::uint64_t samples_before = 0);

  /// In depth-first order.
  [[nodiscard]] const std::vector<Model::Sample>& samples() const { return samples_; }

  [[nodiscard]] bool has_samples(Index stack) const { return runs_[stack].size > 0; }
  [[nodiscard]] Run run_of(Index stack) const {
    return {before_ + runs_[stack].end - runs_[stack].size, before_ + runs_[stack].end};
  }
  [[nodiscard]] double weight_of(Run run) const;

  /// Calls `visit(stack, run)` once for each stack that has samples, depth first and callers first.
  /// `frames` is what it is about to read, by stack.
  template <typename Visit>
  void for_each_stack(std::span<const Index> frames, Visit visit) const {
    std::vector<Index> fresh;
    for (Index first = 0; first < samples_.size(); ++first) {
      prefetch_ahead_of(first, frames);
      for (Index row = samples_[first].stack;
           row != Model::kNone && runs_[row].end - runs_[row].size == first; row = parents_[row])
        fresh.push_back(row);
      for (; !fresh.empty(); fresh.pop_back()) visit(fresh.back(), run_of(fresh.back()));
    }
  }

  /// `costs` must have room for every key.
  void add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const;

 private:
  struct Place {
    Index size = 0;
    Index end = 0;
  };

  Index place_runs();
  void sum_weights();
  void prefetch_ahead_of(Index sample, std::span<const Index> frames) const;

  std::span<const Index> parents_;
  std::uint64_t before_;
  std::vector<Place> runs_;
  std::vector<Model::Sample> samples_;
  std::vector<std::pair<double, double>> weight_before_{{0, 0}};  // And what that sum lost to rounding.
};

}  // namespace profilt
