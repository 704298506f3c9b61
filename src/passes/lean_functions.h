#pragma once

// What is added to the table of functions for Lean's. A bool says whether a reader would see a change.

#include "format/tables/stack_tables.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// Gives each function the file and line of its declaration. So do its frames, whose lines were of generated
/// C.
bool place_lean_functions(StackTables& tables, lean::Sources& sources);

}  // namespace profilt
