#include "rewrite/job_progress.h"

namespace profilt {

void JobProgress::expect(double passes) {
  const std::lock_guard lock(mutex_);
  earlier_share_ = share();
  expected_ = passes;
  done_ = 0;
}

void JobProgress::follow(Input& input) {
  if (!observer_) return;
  input.on_progress([this, &input](std::uint64_t bytes) {
    if (size_ > 0) return add(static_cast<double>(bytes) / static_cast<double>(size_));
    const std::lock_guard lock(mutex_);
    observer_(input.size());
  });
}

void JobProgress::encoded(std::size_t bytes) {
  if (observer_ && json_size_ > 0) add(static_cast<double>(bytes) / static_cast<double>(json_size_));
}

void JobProgress::add(double passes) {
  const std::lock_guard lock(mutex_);
  done_ += passes;
  observer_(static_cast<std::uint64_t>(share() * static_cast<double>(size_)));
}

double JobProgress::share() const {
  // Past this part of the estimate, a hyperbola of the same slope goes on towards 1.
  constexpr double kTrusted = 0.85;
  constexpr double kRest = 1 - kTrusted;
  const double part = done_ / expected_;
  const double eased = part < kTrusted ? part : 1 - kRest * kRest / (part - kTrusted + kRest);
  return earlier_share_ + (1 - earlier_share_) * eased;
}

}  // namespace profilt
