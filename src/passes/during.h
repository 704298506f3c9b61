#pragma once

#include <vector>

#include "format/document.h"
#include "passes/pattern.h"

namespace profilt {

/// Keeps the samples and allocations that lie within an interval marker of their thread whose name matches.
/// The markers are the document's, so it must come before the scope's strings are renumbered.
void keep_during(Scope& scope, const Document& document, const std::vector<Pattern>& names);

}  // namespace profilt
