#pragma once

// What is added to the table of functions for Lean's. A bool says whether a reader would see a change.

#include "demangle/demangler.h"
#include "format/tables/scope.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// Gives each function the file and line of its declaration. So do its frames, whose lines were of generated
/// C.
bool place_lean_functions(Scope& scope, lean::Sources& sources);

/// Keeps the symbols that demangling is about to replace, since several may print alike.
void keep_lean_symbols(Scope& scope, const Demangler& demangler);

/// Puts back the kept symbols that `demangler` would print otherwise than they are now.
bool restore_lean_symbols(Scope& scope, const Demangler& demangler);

/// Marks the strings that name only scripts' functions. A script whose name is also the symbol of a Lean
/// function first gets a copy of its own.
RowMask part_script_names(Group& group, const Demangler& demangler);

}  // namespace profilt
