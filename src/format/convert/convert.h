#pragma once

// Gecko's format, and processed ones before 41, get their tables by being written as the processed profile
// that the viewer would make of them. One thread is held at a time.

#include <string>

#include "stream/spool.h"

namespace profilt {

/// Its threads have tables of their own, and its stacks no categories. `Upgrade` does the rest.
inline constexpr int kConvertedVersion = 53;

struct Converted {
  Spool json;
  std::string omission;  ///< Names what was not carried over, if anything.
};

/// Throws BadInput.
Converted convert_old_profile(const Seekable& text, bool gecko);

}  // namespace profilt
