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

struct Costs {
  void resize(std::size_t key_count);

  std::vector<Cost> by_key;
  std::vector<bool> sampled;    ///< By key: whether any sample has it, even one that weighs nothing.
  std::vector<bool> called;     ///< By key: whether it is ever anything but a root.
  std::vector<double> as_root;  ///< By key: the weight of the stacks that start with it.
  double whole = 0;             ///< What percentages are of: the self weights' magnitudes, added up.
};

/// They cancel within a node of the call tree, so a Tally cannot know the whole.
bool has_negative_weights(std::span<const Model::Thread> threads);

/// Counts samples in time that is linear in their number and the stacks', however deep those are.
///
/// Put in depth-first order, the samples below any stack are one run. A key's total is the weight of the
/// union of its stacks' runs, and since runs either nest or follow each other, one sweep finds it.
class Tally {
 public:
  using Index = Model::Index;

  /// `parents` has one for each stack, and must outlive this.
  Tally(std::span<const Index> parents, std::span<const Model::Thread> threads);

  /// `costs` must have room for every key.
  void add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const;

 private:
  struct Run {
    Index size = 0;
    Index end = 0;
  };

  Index place_runs();
  void sum_weights();
  [[nodiscard]] double weight_between(Index start, Index end) const;
  void prefetch_callers(std::span<const Index> frames, Index leaf) const;

  std::span<const Index> parents_;
  std::vector<Run> runs_;
  std::vector<Model::Sample> samples_;
  std::vector<std::pair<double, double>> weight_before_{{0, 0}};  // And what that sum lost to rounding.
};

}  // namespace profilt
