#pragma once

#include <vector>

#include "format/tables/scope.h"
#include "passes/pattern.h"

namespace profilt {

void drop_all_markers(Scope& scope);

/// Drops those whose name, or whose payload's type, matches.
void drop_matching_markers(Scope& scope, const std::vector<Pattern>& patterns);

/// Drops the intervals that are shorter than `ms`. Instants stay.
void drop_short_markers(Scope& scope, double ms);

}  // namespace profilt
