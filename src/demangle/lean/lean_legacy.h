#pragma once

// Lean before 4.25 wrote no "00", so a run of underscores may belong to either neighbour. Nearly all of its
// symbols are also valid today, some with another meaning: only the compiler's markers tell them apart.

#include <string_view>

#include "demangle/lean/lean_name.h"

namespace profilt::lean {

/// Whether `name`, which is today's reading of `body`, shows that an older compiler wrote it.
bool has_legacy_marker(std::string_view body, const Name& name);

/// Decodes the likeliest name that an older compiler would mangle to `body`, if there is one.
/// Only a symbol with a marker may have a string component that starts with a digit: others are C functions.
bool decode_legacy(std::string_view body, bool has_marker, Name& name);

}  // namespace profilt::lean
