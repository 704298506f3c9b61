#pragma once

#include "format/tables/table.h"

namespace profilt {

/// Keeps the samples or allocations that `chosen` marks. A release stays or goes with its allocation,
/// whatever is said of it, since the viewer takes an allocation without one for a leak.
void keep_with_releases(Table& events, RowMask chosen);

}  // namespace profilt
