#pragma once

#include <span>
#include <string>
#include <vector>

#include "format/writer/plan.h"

namespace profilt {

struct MergedInput {
  std::string label;
  const Document* document;  ///< All have one version, 70 or later.
};

/// One profile with the inputs' processes side by side, each starting at time 0. Equal functions become one;
/// other equal rows may be left. Adds lines for the user to `notes`. Throws Error if the inputs count things
/// that cannot be added.
Plan merge_profiles(std::span<const MergedInput> inputs, std::vector<std::string>& notes);

}  // namespace profilt
