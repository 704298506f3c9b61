#pragma once

#include "demangle/demangler.h"
#include "format/tables/stack_tables.h"
#include "passes/symbolicate/symbol_index.h"

namespace profilt {

/// Gives each frame its symbol, where that says more than the frame does. Rows are added and repointed but
/// none is removed, so only inlined calls make any existing index change.
void symbolicate(ThreadGroup& group, const SymbolIndex& symbols, const Demangler& demangler);

}  // namespace profilt
