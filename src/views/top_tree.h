#pragma once

#include "model/call_tree.h"
#include "views/ranking.h"

namespace profilt {

/// The calls that have `least_share` of `whole`, and of those the `limit` heaviest. A call's callers are
/// always among them.
[[nodiscard]] Ranking rank_calls(const CallTree& tree, double whole, double least_share, std::size_t limit);

}  // namespace profilt
