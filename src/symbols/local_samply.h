#pragma once

#include "symbols/symbol_source.h"

namespace profilt {

/// For binaries that profilt cannot read itself: asks `samply load`, which is started on loopback when first
/// needed and stopped with the source.
SymbolSource local_samply_source(const Recording& recording, const std::vector<std::string>& directories);

/// How to get samply, as the end of a message.
inline constexpr const char* kInstallSamply =
    "install it with 'cargo install --locked samply' or 'brew install samply'";

}  // namespace profilt
