#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cli/progress.h"
#include "rewrite/batch.h"

namespace profilt::cli {

/// Tells the user how each file of a batch went.
class BatchReport {
 public:
  BatchReport(const std::vector<Task>& tasks, bool json, bool quiet);

  /// Refers to this object.
  [[nodiscard]] BatchObserver observer();

  /// Closes the report, and returns the exit status.
  int finish();

 private:
  void report(const Task& task, const TaskResult& result);

  bool json_;
  bool quiet_;
  bool several_;
  std::array<std::size_t, 4> counts_{};  // By Status.
  std::optional<ProgressBar> bar_;
};

}  // namespace profilt::cli
