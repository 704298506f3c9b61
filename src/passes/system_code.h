#pragma once

// Tells the user's code from the system's libraries, standard libraries and dependencies.

#include <string_view>
#include <vector>

#include "format/document.h"
#include "format/functions.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// The library decides if it is the system's, then the file, and only without one the readable name. What
/// is not known to be another's is the user's. A Lean specialisation belongs to its site, in `site_file`.
[[nodiscard]] bool is_system_code(const FunctionText& function, std::string_view site_file = "");

/// For each of the tables' `functions`. This also knows where their libraries lay. `sources` may be null.
[[nodiscard]] RowMask system_functions(const Document& document, StackTables& tables,
                                       const std::vector<FunctionText>& functions, lean::Sources* sources);

}  // namespace profilt
