#pragma once

#include "views/top.h"

namespace profilt {

/// The same profile, with a function for each thread that has samples, which is named for it and holds its
/// whole weight.
[[nodiscard]] Read by_thread(Read read);

/// Every thread that has samples, even ones that weigh nothing.
[[nodiscard]] Ranking rank_threads(const Read& read);

}  // namespace profilt
