#pragma once

#include <vector>

#include "format/functions.h"
#include "model/model.h"

namespace profilt {

/// For each thread, the weight of its samples that end in the runtime, by the frame that called it. The
/// functions that are `hidden` pass theirs on to their callers.
std::vector<FrameCosts> runtime_costs(StackTables& tables, const std::vector<FunctionText>& functions,
                                      const RowMask& hidden,
                                      const std::vector<std::vector<Model::Sample>>& threads);

}  // namespace profilt
