#pragma once

#include <functional>
#include <vector>

#include "model/grouping.h"
#include "model/read_profile.h"
#include "text/pattern.h"
#include "views/ranking.h"

namespace profilt {

/// Reads one profile, handing its batches to the counter.
using Read = std::function<ViewData(const Counter&)>;

/// Every group that has a weight or was called. With `peek`, those whose names match, with their callers and
/// callees. As in pprof, an edge counts once for each sample that has it, and none leads from a group to
/// itself.
[[nodiscard]] Ranking rank_functions(const Read& read, Grouping grouping = Grouping::kFunction,
                                     const std::vector<Pattern>& peek = {});

}  // namespace profilt
