#pragma once

#include "model/read_profile.h"
#include "views/ranking.h"

namespace profilt {

/// The calls that have `least_share` of the whole, and of those the `limit` heaviest. A call's callers are
/// always among them. A function that calls itself has one row.
[[nodiscard]] Ranking rank_calls(ViewData loaded, double least_share, std::size_t limit);

}  // namespace profilt
