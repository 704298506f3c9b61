#pragma once

#include "symbols/symbol_source.h"

namespace profilt {

/// The symbols that `samply record --unstable-presymbolicate` saves beside a profile.
SymbolSource sidecar_source(const Recording& recording, const std::vector<std::string>& directories);

}  // namespace profilt
