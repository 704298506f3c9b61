#pragma once

#include <vector>

#include "format/document.h"
#include "text/pattern.h"

namespace profilt {

/// Keeps the samples and allocations that lie within an interval marker of their thread whose name matches.
/// The markers are the document's, so it must come before the tables' strings are renumbered.
void keep_during(StackTables& tables, const Document& document, const std::vector<Pattern>& names);

}  // namespace profilt
