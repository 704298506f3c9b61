#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace profilt {

/// How many threads may work at once. A batch and the files in it draw on one budget, so the threads that run
/// out of files help with the last long one.
class ThreadBudget {
 public:
  /// The calling thread is one of `threads`. 0 means one for each core that this process may use.
  explicit ThreadBudget(int threads);

  /// Runs `work` on a new thread, added to `crew`, if the budget and the system allow. `work` must not throw.
  bool try_start(std::vector<std::thread>& crew, const std::function<void()>& work);

  /// Gives up the calling thread's share while it waits for `crew`.
  void finish(std::vector<std::thread>& crew);

  /// Does both, at once if the budget allows. If both throw, the first one's error is passed on.
  void run_both(const std::function<void()>& first, const std::function<void()>& second);

 private:
  std::atomic<int> spare_;
};

}  // namespace profilt
