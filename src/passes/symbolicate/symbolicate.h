#pragma once

#include "demangle/demangler.h"
#include "format/tables/scope.h"
#include "symbols/symbol.h"

namespace profilt {

/// Gives each frame its symbol, where that says more than the frame does. Rows are added and repointed but
/// none is removed, so only inlined calls make any existing index change.
void symbolicate(Group& group, const Lookups& lookups, const Demangler& demangler);

}  // namespace profilt
