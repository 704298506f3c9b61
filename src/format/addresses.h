#pragma once

#include <vector>

#include "format/processed.h"
#include "symbols/symbol.h"

namespace profilt {

/// A frame in a library whose function has only an address for a name.
struct UnnamedFrame {
  Row frame;
  Row func;
  Row library;  ///< Not checked against `libs`, which may come later.
  Address address;
};

/// Needs the strings, `frameTable`, `funcTable` and `resourceTable.lib`.
std::vector<UnnamedFrame> unnamed_frames(const Scope& scope);

/// What a processed profile needs looked up. Throws BadInput.
Lookups find_addresses(Source& json);

}  // namespace profilt
