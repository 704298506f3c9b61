#pragma once

#include "views/top.h"

namespace profilt {

enum class Runner { kThread, kProcess };

/// The same profile, with a function for each thread or process that has samples, which is named for it and
/// holds its whole weight.
[[nodiscard]] Read by_runner(Read read, Runner runner);

/// Every one that has samples, even ones that weigh nothing.
[[nodiscard]] Ranking rank_runners(const Read& read, Runner runner);

}  // namespace profilt
