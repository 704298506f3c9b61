#pragma once

#include <string>
#include <string_view>

#include "demangle/lean/lean_name.h"

namespace profilt::lean {

/// Decodes the symbol of a function or a constant, and not of a module's initialiser. `package` stays empty
/// for the toolchain's. Returns false for any other text.
bool decode_symbol(std::string_view symbol, Name& name, std::string& package);

/// Whether it starts like one of Lean's symbols, and is plain enough for a C function's name: `l_mod`,
/// `lp_load_global`, `initialize_SSL`.
bool could_be_c(std::string_view symbol);

/// Whether a profile with this among its strings has Lean in it: any other symbol of Lean's, a function of
/// its runtime, or its library.
bool shows_lean(std::string_view text);

}  // namespace profilt::lean
