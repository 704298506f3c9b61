#pragma once

#include <string>
#include <string_view>

#include "demangle/lean/lean_name.h"

namespace profilt::lean {

/// Decodes the symbol of a function or a constant, and not of a module's initialiser. `package` stays empty
/// for the toolchain's. Returns false for any other text.
bool decode_symbol(std::string_view symbol, Name& name, std::string& package);

/// Whether it starts as such a symbol does, which is far quicker to tell.
bool has_symbol_prefix(std::string_view text);

}  // namespace profilt::lean
