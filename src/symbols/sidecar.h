#pragma once

#include "symbols/symbol_source.h"

namespace profilt {

/// The symbols that `samply record --unstable-presymbolicate` saves. A sidecar that is named after the
/// profile may lie beside it or in one of `directories`. If there is none, those of any name in `directories`
/// are tried.
SymbolSource sidecar_source(const Recording& recording, const std::vector<std::string>& directories);

/// Whether a sidecar that is named after the profile lies beside it. Opens no file.
bool has_sidecar(const std::string& profile_path);

}  // namespace profilt
