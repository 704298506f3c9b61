#pragma once

// How the views put a comparison into words.

#include <string>
#include <vector>

#include "views/ranking.h"

namespace profilt {

/// Half the range, as a share of the median: "±3%".
[[nodiscard]] std::string spread_text(const Spread& spread);

/// The line for a change in wall time; empty if it is none.
[[nodiscard]] std::string wall_time_line(const Difference& wall_ms, bool is_repeated);

/// Lines for the whole, the wall time and the runs.
[[nodiscard]] std::vector<std::string> summary_lines(const Comparison& comparison, const std::string& unit);

/// How a comparison fared against its `fail_over`, and what that can be trusted for.
[[nodiscard]] std::vector<std::string> verdict_lines(const Comparison& comparison, double limit);

}  // namespace profilt
