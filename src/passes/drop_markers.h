#pragma once

#include <vector>

#include "format/tables/stack_tables.h"
#include "text/pattern.h"

namespace profilt {

void drop_all_markers(StackTables& tables);

/// Drops those whose name, or whose payload's type, matches.
void drop_matching_markers(StackTables& tables, const std::vector<Pattern>& patterns);

/// Drops the intervals that are shorter than `ms`. Instants stay.
void drop_short_markers(StackTables& tables, double ms);

}  // namespace profilt
