#include "cli/comparison.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/terminal.h"

namespace profilt::cli {
namespace {

std::string rate_of(const Measure& profile) {
  return profile.interval_ms > 0 ? fmt::format("{:.6g} Hz", 1000 / profile.interval_ms) : "an unknown rate";
}

}  // namespace

void check_comparable(const Measure& base, const Measure& now, bool strict) {
  if (base.counted != now.counted) {
    throw Error(fmt::format("{}: measures {}, but {} measures {}; compare profiles of the same kind",
                            base.name, base.counted, now.name, now.counted));
  }
  constexpr double kTolerance = 0.002;  // 999 Hz is as good as 1,000.
  if (now.unit != "samples" || std::abs(base.interval_ms - now.interval_ms) <= kTolerance * base.interval_ms)
    return;
  const std::string rates =
      fmt::format("{}: sampled at {}, but {} at {}", base.name, rate_of(base), now.name, rate_of(now));
  if (strict) {
    const bool are_known = base.interval_ms > 0 && now.interval_ms > 0;
    throw Error(rates + (are_known ? "; record both at the same rate, or use --weight cpu"
                                   : "; give both in the same format"));
  }
  say(rates + "; sample counts at different rates do not compare directly");
}

}  // namespace profilt::cli
