// Tells formats apart by their content.

#pragma once

#include <cstdint>
#include <string_view>

#include "stream/input.h"

namespace profilt {

/// Some formats have no mark of their own, and other files can pass for them.
enum class Evidence : std::uint8_t {
  kAny,     ///< The user named the file.
  kStrong,  ///< A search found it.
};

/// The name of another tool's format, if the input's content is in one that is read. Otherwise empty.
/// Throws WrongKindOfInput, with a way on, for one that is known and not read; and BadInput.
[[nodiscard]] std::string_view foreign_format_of(Input& input, Evidence evidence = Evidence::kAny);

}  // namespace profilt
