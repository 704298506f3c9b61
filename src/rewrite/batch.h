#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rewrite/rewriter.h"
#include "rewrite/tasks.h"

namespace profilt {

enum class Status { kRewritten, kUnchanged, kSkipped, kFailed };

struct TaskResult {
  Status status = Status::kFailed;
  Outcome outcome;
  std::string error;  ///< Why it was skipped or failed, starting with the name of a file.
};

/// The two are never called at the same time.
struct BatchObserver {
  std::function<void(const Task&, const TaskResult&)> finished;  ///< In the order of the tasks.
  std::function<void(std::uint64_t more_bytes)> advanced;        ///< Optional. Adds up to the tasks' sizes.
};

/// Runs the tasks in parallel, within the rewriter's budget of threads. One that fails does not stop the
/// rest, but a closed pipe or an observer that throws does.
void run_batch(Rewriter& rewriter, const std::vector<Task>& tasks, const BatchObserver& observer);

}  // namespace profilt
