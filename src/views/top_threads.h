#pragma once

#include "views/top.h"

namespace profilt {

enum class Runner { kThread, kProcess };

/// As `read`, but with a function for each thread or process that has samples, which is named for it and
/// holds its whole weight.
[[nodiscard]] ViewData count_runners(const Read& read, Runner runner, const Counter& count);

/// Every one that has samples, even ones that weigh nothing.
[[nodiscard]] Ranking rank_runners(const Read& read, Runner runner);

}  // namespace profilt
