#include "model/run_shape.h"

#include <algorithm>
#include <numeric>

#include "format/tables/events.h"
#include "format/threads.h"

namespace profilt {
namespace {

// A weight may count samples that were all taken, as for an idle thread, or make up for those that thinning
// dropped. Thinning leaves no mark, but it alone raises even the lightest rows.
double thinning_of(const std::vector<double>& weights, double intervals_spanned) {
  constexpr std::size_t kMany = 200;
  const double least = std::ranges::min(weights);
  std::size_t light_rows = 0;
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    if (weight > least + 1) continue;
    ++light_rows;
    sum += weight;
    squares += weight * weight;
  }
  // Rows that only hold totals leave no time for their samples. Nor do merged threads, but theirs are even.
  const bool has_time = 2 * intervals_spanned >= std::accumulate(weights.begin(), weights.end(), 0.0);
  const bool is_even = weights.size() >= kMany && 2 * light_rows > weights.size();
  return has_time || is_even ? std::max(1.0, squares / sum) : 1;
}

}  // namespace

// perf takes no samples while a program sleeps, so only a thread's life tells of a sleep at either end.
void RunShape::add(Thread& thread) {
  std::vector<double> times = times_of(thread.samples);
  std::erase_if(times, [](double time) { return !std::isfinite(time); });
  const Lifetime life = lifetime_of(thread);
  if (life.exit) {
    to_ms_ = std::max(to_ms_, *life.exit);
    first_start_ms_ = std::min(first_start_ms_, life.start.value_or(HUGE_VAL));
  }
  if (times.empty()) return;
  have_all_exited_ &= life.exit.has_value();
  const auto [first, last] = std::ranges::minmax(times);
  from_ms_ = std::min(from_ms_, first);
  to_ms_ = std::max(to_ms_, last + interval_ms_);

  std::vector<double> weights = weights_of(thread.samples);
  std::erase_if(weights, [](double weight) { return weight <= 0; });
  if (weights.size() < 3 || unit_of(thread.samples) != "samples") return;
  const auto rows = static_cast<double>(weights.size());
  rows_ += rows;
  thinning_by_rows_ += rows * thinning_of(weights, (last - first) / interval_ms_);
}

// A program that outlived the recording may also have started long before it. A start at 0 on a clock that
// began much earlier is a placeholder.
double RunShape::duration_ms() const {
  const double from =
      have_all_exited_ && first_start_ms_ != 0 ? std::min(from_ms_, first_start_ms_) : from_ms_;
  return from < to_ms_ ? to_ms_ - from : 0;
}

}  // namespace profilt
