#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "format/document.h"
#include "format/threads.h"
#include "model/model.h"
#include "model/run_shape.h"
#include "passes/selection.h"

namespace profilt {

enum class Weight {
  kAsViewer,  ///< Samples, or allocations if there are none. Of Lean's own trace, the spans that do not wait.
  kSamples,
  kCpu,
  kAllocations,
};

/// Decides which events of a profile count, and for how much.
class Weighing {
 public:
  /// Throws BadInput if no thread recorded what `weight` asks for.
  Weighing(const Document& document, const Selection& selection, Weight weight, bool is_compared,
           const std::function<bool()>& leaves_only_allocations);

  /// Call it before selecting. Leaves each sample in one thread: copies count only if nothing else was
  /// selected. Unless a weight was chosen, also drops the waiting in Lean's own trace.
  void prepare(ThreadGroup& group);

  /// False if the thread's samples are counted in another.
  [[nodiscard]] bool counts(const Thread& thread) const;

  /// Whether a selected thread has samples, but not their weights.
  [[nodiscard]] bool misses_threads() const { return !untimed_.empty(); }

  [[nodiscard]] std::string unit_of(const Thread& thread) const;

  /// Gives a model that has its unit the rate, what is counted, the weight of a sample and the duration.
  void describe(Model& model) const;

  /// Those that have a stack, which is the tables' row.
  [[nodiscard]] std::vector<Model::Sample> samples_of(Thread& thread) const;

  /// Shows when each of those happened, what it weighs, and the CPU time that went before it, or 0.
  void for_each_event(Thread& thread,
                      const std::function<void(double time_ms, double weight, double cpu_ms)>& visit) const;

  /// Its times count from `zero_ms`.
  [[nodiscard]] Model::Activity activity_of(Thread& thread, double zero_ms) const;

  /// Call it for each thread that is counted.
  void watch_idleness(Thread& thread);

  /// Lines for the user, on what is counted and what is not.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  [[nodiscard]] std::vector<Table*> events_of(Thread& thread) const;
  [[nodiscard]] std::vector<double> cpu_times(Table& samples) const;
  template <typename Visit>
  void weigh(const Thread& thread, Table& events, Visit visit) const;
  void drop_waiting(StackTables& tables);

  Weight weight_ = Weight::kSamples;
  bool is_chosen_ = true;
  bool has_only_allocations_ = false;
  ThreadCopy counted_ = ThreadCopy::kOriginal;
  bool drops_copies_ = false;
  CpuUnit cpu_;
  std::vector<std::string> untimed_;
  double interval_ms_ = 0;
  bool has_range_ = false;
  bool has_times_ = true;
  std::string what_is_counted_;
  std::string shown_unit_;
  std::optional<RunShape> shape_;
  double waiting_ms_ = 0;
  double watched_ = 0;
  double idle_ = 0;
  double busy_ = 0;
};

}  // namespace profilt
