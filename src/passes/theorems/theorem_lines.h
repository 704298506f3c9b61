#pragma once

#include <string>
#include <vector>

#include "passes/theorems/lean_trace.h"

namespace profilt {

/// Finds the trace's file among `places`, and gives each declaration the line that alone there fits it.
void place_theorems(LeanTrace& trace, const std::vector<std::string>& places);

}  // namespace profilt
