#pragma once

#include <vector>

#include "format/functions.h"
#include "model/model.h"

namespace profilt {

/// For each frame, the weight of the `samples` that end in the runtime, which that frame called.
std::vector<RuntimeCosts> runtime_costs(StackTables& tables, const std::vector<FunctionText>& functions,
                                        const std::vector<Model::Sample>& samples);

}  // namespace profilt
