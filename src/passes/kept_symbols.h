#pragma once

#include "demangle/demangler.h"
#include "format/tables/scope.h"

namespace profilt {

/// Keeps the symbols that demangling is about to replace, since several may print alike.
void keep_lean_symbols(Scope& scope, const Demangler& demangler);

/// Puts back the kept symbols that `demangler` would print otherwise than they are now.
bool restore_lean_symbols(Scope& scope, const Demangler& demangler);

/// Marks the strings that name only scripts' functions. A script whose name is also the symbol of a Lean
/// function first gets a copy of its own.
RowMask part_script_names(Group& group, const Demangler& demangler);

}  // namespace profilt
