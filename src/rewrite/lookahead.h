#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace profilt {

/// A series whose next item a thread with time to spare may make before it is wanted.
template <typename Item>
class Lookahead {
 public:
  /// `make` is called by one thread at a time, and gives nothing after the last item.
  explicit Lookahead(std::function<std::optional<Item>()> make) : make_(std::move(make)) {}

  /// What making the item throws is thrown here, whichever thread made it.
  std::optional<Item> next() {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    return ready_ ? std::exchange(ready_, std::nullopt) : make_();
  }

  /// Returns at once if another thread is at it.
  void prepare() noexcept {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    try {
      if (lock && !ready_ && !error_) ready_ = make_();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

 private:
  std::function<std::optional<Item>()> make_;
  std::mutex mutex_;
  std::optional<Item> ready_;
  std::exception_ptr error_;
};

}  // namespace profilt
