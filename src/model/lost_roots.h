#pragma once

#include <deque>
#include <string>
#include <vector>

#include "format/pair_map.h"
#include "model/sample_batch.h"
#include "passes/selection.h"

namespace profilt {

/// Recorders do not mark a stack that was too deep. But nothing calls a true root, such as `_start`, so a
/// stack that starts in a native function which is elsewhere seen called has lost its callers. Those can only
/// be functions that lead to it. Likewise above the frames that samply elides from a deep stack.
///
/// Only the selected stacks are evidence, as in a file written with that selection.
class LostRoots {
 public:
  /// `selection` must outlive this.
  explicit LostRoots(const Selection& selection) : selection_(selection) {}

  /// Hiding a stack's roots does not cut it off, nor mend one that was. Their batch must then number its
  /// stacks alike.
  void before_selecting(StackTables& tables);

  void add(const SampleBatch& batch);

  /// Sets Model::cut_off and the frames' flags, and adds lines for the user.
  void mark(Model& model, double whole, std::vector<std::string>& notes) const;

 private:
  using Index = Model::Index;
  using Flags = std::vector<bool>;  // By function.

  struct Function {
    std::vector<Index> callers;
    std::vector<Index> callees;
    double weight = 0;  // Of the stacks that have it as their root, or as a gap.
    bool is_root = false;
    bool is_unselected_root = false;
    bool is_gap = false;
  };

  struct Frame {
    Index function = 0;
    bool is_label = false;  // Of a theorem or a tactic. The recorded stack starts below.
    bool is_gap = false;
  };

  void extend(const Model& model);
  void add_call(Index caller, Index callee);
  [[nodiscard]] bool is_called(const Model& model, Index function) const;
  [[nodiscard]] Flags possibly_lost(const Flags& is_false_root, double whole) const;
  [[nodiscard]] Flags reached_from_another(const Flags& starts, std::vector<Index> Function::*next) const;

  const Selection& selection_;
  std::deque<std::vector<bool>>
      may_be_cut_;  // By stack, for the batches to come; empty unless something is hidden.
  std::vector<Function> functions_;
  std::vector<Frame> frames_;
  PairMap calls_;

  // Pairs of frames that have nothing more to tell, by a hash. Nearly every stack ends in one.
  static constexpr int kRecentBits = 15;
  std::vector<std::uint64_t> recent_calls_ = std::vector<std::uint64_t>(1 << kRecentBits, UINT64_MAX);
};

}  // namespace profilt
