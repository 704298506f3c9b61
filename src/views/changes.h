#pragma once

#include "views/top.h"

namespace profilt {

/// The groups whose weights differ, paired as Pairing does. Rarely, it reads a side a second time.
[[nodiscard]] Ranking rank_changes(const Read& base, const Read& now,
                                   Grouping grouping = Grouping::kFunction);

/// Whether two recordings of the same work could well differ so: by two standard deviations, for sample
/// counts that have Poisson's distribution.
[[nodiscard]] bool is_noise(const Ranking& changes, double base, double change);

/// Whether the whole grew by more than `fail_over`.
[[nodiscard]] bool is_over_limit(const Ranking& changes);

}  // namespace profilt
