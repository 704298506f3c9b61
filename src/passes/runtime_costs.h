#pragma once

#include <vector>

#include "format/functions.h"
#include "passes/cost_kinds.h"

namespace profilt {

/// For each frame, the weight of the samples that end in the runtime, which that frame called.
std::vector<RuntimeCosts> runtime_costs(Scope& scope, const std::vector<FunctionText>& functions);

}  // namespace profilt
