#pragma once

#include <filesystem>

#include "symbols/symbol_source.h"

namespace profilt {

/// The symbols that `samply record --unstable-presymbolicate` saves. A sidecar that is named after the
/// profile may lie beside it or in one of `directories`. If there is none, those of any name in `directories`
/// are tried.
SymbolSource sidecar_source(const std::string& profile_path, const std::vector<std::string>& directories);

/// Those that are named after the profile. Opens no file.
std::vector<std::filesystem::path> sidecars_beside(const std::string& profile_path);

}  // namespace profilt
