#include "os/thread_budget.h"

#include <sched.h>

#include <algorithm>
#include <future>

namespace profilt {
namespace {

int usable_cores() {
#ifdef __linux__
  // Unlike hardware_concurrency, this heeds taskset and job schedulers.
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

ThreadBudget::ThreadBudget(int threads) : spare_((threads > 0 ? threads : usable_cores()) - 1) {}

bool ThreadBudget::try_start(std::vector<std::thread>& crew, const std::function<void()>& work) {
  int spare = spare_;
  do {
    if (spare <= 0) return false;
  } while (!spare_.compare_exchange_weak(spare, spare - 1));
  try {
    crew.emplace_back([this, work] {
      work();
      ++spare_;
    });
    return true;
  } catch (const std::exception&) {
    return false;  // The share is not returned, so a limit on threads or memory is not run into again.
  }
}

void ThreadBudget::finish(std::vector<std::thread>& crew) {
  ++spare_;
  for (std::thread& thread : crew) thread.join();
  --spare_;
}

void ThreadBudget::run_both(const std::function<void()>& first, const std::function<void()>& second) {
  std::packaged_task<void()> one(first);
  std::packaged_task<void()> other(second);
  std::vector<std::thread> crew;
  const bool started = try_start(crew, [&] { other(); });
  one();
  started ? finish(crew) : other();
  one.get_future().get();
  other.get_future().get();
}

}  // namespace profilt
