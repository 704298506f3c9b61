#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.h"
#include "model/tally.h"
#include "views/figures.h"

namespace profilt {

/// Gives each distinct value a key. Frames that have no such value can share key 0.
template <typename Value>
Key key_from_one(std::map<Value, Key>& keys, const Value& value) {
  return keys.try_emplace(value, static_cast<Key>(keys.size() + 1)).first->second;
}

inline Cost denoised(const Cost& cost) { return {denoised(cost.self), denoised(cost.total)}; }

/// What the runtime spent for each key. Empty unless that was read.
std::vector<RuntimeCosts> costs_by_key(const Model& model, const std::vector<Key>& key_of_frame,
                                       std::size_t key_count);

/// The share of the whole from which a kind is explained.
inline constexpr double kLargeCost = 0.05;

/// What happened, and what to do about it. `kind` indexes kCostKinds.
std::string_view meaning_of_cost(std::size_t kind);

enum class Signs { kHidden, kShown };

/// A sentence for each kind that takes a twentieth of `whole` or more, the largest first. With signs, the
/// costs are changes.
std::vector<std::string> explain_costs(const std::vector<RuntimeCosts>& costs, double whole,
                                       Signs signs = Signs::kHidden);

}  // namespace profilt
