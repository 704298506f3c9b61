#pragma once

#include <string>
#include <vector>

#include "io/input.h"
#include "profile/model.h"
#include "profilt/rewrite.h"

namespace profilt {

/// Reads a profile of any layout and container, resolving its addresses and demangling its names as `rewrite`
/// would. Adds lines for the user to `notes`. Throws Error, which names the input.
Model read_profile(Input& input, const DemangleOptions& names, const SymbolOptions& symbols,
                   std::vector<std::string>& notes);

}  // namespace profilt
