#include "rewrite/batch.h"

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

namespace profilt {
namespace {

TaskResult attempt(Rewriter& rewriter, const Task& task, const Rewriter::Progress& progress) {
  if (!task.error.empty()) return {Status::kFailed, {}, task.error};
  if (!task.skip_reason.empty()) return {Status::kSkipped, {}, task.job.input + ": " + task.skip_reason};
  try {
    const Outcome outcome = rewriter.run(task.job, progress);
    return {outcome.changed ? Status::kRewritten : Status::kUnchanged, outcome, ""};
  } catch (const ClosedPipe&) {
    throw;
  } catch (const WouldReplaceInput&) {
    throw;
  } catch (const WrongKindOfInput& error) {
    return {task.job.found_by_search ? Status::kSkipped : Status::kFailed, {}, error.what()};
  } catch (const Error& error) {
    return {Status::kFailed, {}, error.what()};
  } catch (const std::exception& error) {
    return {Status::kFailed, {}, task.job.input + ": " + error.what()};
  }
}

class Batch {
 public:
  Batch(Rewriter& rewriter, const std::vector<Task>& tasks, const BatchObserver& observer)
      : rewriter_(rewriter), tasks_(tasks), observer_(observer) {}

  void run() {
    std::vector<std::thread> crew;
    while (crew.size() + 1 < tasks_.size() && rewriter_.threads().try_start(crew, [this] { work(); })) {
    }
    work();
    rewriter_.threads().finish(crew);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void work() noexcept {
    try {
      for (std::size_t index = next_++; index < tasks_.size(); index = next_++) run_task(index);
    } catch (...) {
      next_ = tasks_.size();
      const std::lock_guard lock(mutex_);
      error_ = std::current_exception();
    }
  }

  void run_task(std::size_t index) {
    const Task& task = tasks_[index];
    std::uint64_t furthest = 0;
    const auto progress = [&](std::uint64_t reached) {
      if (!observer_.advanced) return;
      const std::lock_guard lock(mutex_);
      if (reached > furthest) observer_.advanced(reached - std::exchange(furthest, reached));
    };
    TaskResult result = attempt(rewriter_, task, progress);
    progress(task.size);

    const std::lock_guard lock(mutex_);
    waiting_.emplace(index, std::move(result));
    while (const auto next = waiting_.extract(reported_))
      observer_.finished(tasks_[reported_++], next.mapped());
  }

  Rewriter& rewriter_;
  const std::vector<Task>& tasks_;
  const BatchObserver& observer_;
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;
  std::map<std::size_t, TaskResult> waiting_;
  std::size_t reported_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void run_batch(Rewriter& rewriter, const std::vector<Task>& tasks, const BatchObserver& observer) {
  Batch(rewriter, tasks, observer).run();
}

}  // namespace profilt
