#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stream/source.h"

namespace profilt::json {

/// Replaces the bytes from `begin` up to `end` with `text`.
struct Patch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string text;
};

using Patches = std::vector<Patch>;

/// `source` with `edits`, which must not overlap, applied as it is read.
SourcePtr patch(SourcePtr source, Patches edits);

}  // namespace profilt::json
