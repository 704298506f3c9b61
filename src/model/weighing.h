#pragma once

#include <string>
#include <vector>

#include "format/document.h"
#include "format/threads.h"
#include "model/model.h"
#include "passes/selection.h"

namespace profilt {

enum class Weight {
  kAsViewer,  ///< Samples, or allocations if there are none.
  kSamples,
  kCpu,
  kAllocations,
};

/// Decides which events of a profile count, and for how much.
class Weighing {
 public:
  /// Counts the samples of tables that were made rather than read.
  Weighing() = default;

  /// Throws BadInput if no thread recorded what `weight` asks for.
  Weighing(const Document& document, const Selection& selection, Weight weight);

  /// Leaves each sample in one thread. Copies count only if nothing else was selected.
  void drop_copies(Group& group) const;

  /// False if the thread's samples are counted in another.
  [[nodiscard]] bool counts(const Thread& thread) const;

  /// Whether a selected thread has samples, but not their weights.
  [[nodiscard]] bool misses_threads() const { return !untimed_.empty(); }

  [[nodiscard]] std::string unit_of(const Thread& thread) const;

  /// See Model::sample_weight.
  [[nodiscard]] double sample_weight(const std::string& unit) const;

  /// Those that have a stack, which is the scope's row.
  [[nodiscard]] std::vector<Model::Sample> samples_of(Thread& thread) const;

  /// Its times count from `zero_ms`.
  [[nodiscard]] Model::Activity activity_of(Thread& thread, double zero_ms) const;

  /// Call it for each thread that is counted.
  void watch_idleness(Thread& thread);

  /// Lines for the user, on what is counted and what is not.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  [[nodiscard]] std::vector<Table*> events_of(Thread& thread) const;

  Weight weight_ = Weight::kSamples;
  bool is_chosen_ = true;
  bool has_only_allocations_ = false;
  ThreadCopy counted_ = ThreadCopy::kOriginal;
  bool drops_copies_ = false;
  CpuUnit cpu_;
  std::vector<std::string> untimed_;
  double interval_ms_ = 0;
  double watched_ = 0;
  double idle_ = 0;
  double busy_ = 0;
};

}  // namespace profilt
