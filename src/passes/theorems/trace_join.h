#pragma once

#include <memory>
#include <set>
#include <string>

#include "passes/theorems/lean_trace.h"

namespace profilt {

/// Puts each sample's declaration and tactics at the root of its stack, by its thread and time. Lean's trace
/// can be joined with itself, and then loses the time that lies in no span.
class TraceJoin {
 public:
  /// Throws BadInput, with the cause, unless both are of one run and on one clock. `has_names` says whether
  /// the recording's functions will.
  TraceJoin(const Document& recording, std::shared_ptr<const LeanTrace> trace, bool has_names);

  /// Leaves tables alone that have been joined before.
  void join(StackTables& tables) const;

 private:
  enum class Work : std::uint8_t;

  static Work work_in(std::string_view name);
  void find_process(const Document& recording);
  [[nodiscard]] std::vector<Row> labels_of_trace(Thread& thread) const;
  [[nodiscard]] std::vector<Row> labels_of_recording(Thread& thread, const std::vector<Work>& work) const;

  std::shared_ptr<const LeanTrace> trace_;
  bool is_with_itself_;
  double zero_;  // Of the recording's times, on the trace's clock.
  double interval_;
  std::string pid_;
};

}  // namespace profilt
