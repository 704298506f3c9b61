#pragma once

#include <string_view>
#include <vector>

#include "format/functions.h"
#include "symbols/symbol.h"

namespace profilt {

/// Where in a binary a frame is, and what the profile says of that place so far.
struct Site {
  Row library = kNone;  ///< kNone if it has no address in one.
  Address address = 0;
  bool inlined = false;
  Detail detail;
  FunctionText function;

  [[nodiscard]] std::uint64_t key() const { return std::uint64_t{library} << 32 | address; }
};

/// For each frame. Valid until the strings change.
std::vector<Site> sites_of(StackTables& tables);

}  // namespace profilt
