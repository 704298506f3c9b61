#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace profilt {

/// What the runtime spent for each of the model's functions. Empty unless that was read.
std::vector<RuntimeCosts> costs_by_function(const Model& model);

/// A sentence for each kind that takes a twentieth of `whole` or more, the largest first.
std::vector<std::string> explain_costs(const std::vector<RuntimeCosts>& costs, double whole);

}  // namespace profilt
