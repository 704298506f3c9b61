#pragma once

#include <string>
#include <vector>

#include "model/model.h"
#include "profilt/rewrite.h"
#include "stream/input.h"

namespace profilt {

/// Reads a profile of any layout and container, resolving its addresses and demangling its names as `rewrite`
/// would. Adds lines for the user to `notes`. Throws Error, which names the input.
Model read_profile(Input& input, const DemangleOptions& names, const SymbolOptions& symbols,
                   std::vector<std::string>& notes);

}  // namespace profilt
