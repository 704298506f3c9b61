#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/model.h"
#include "model/tally.h"

namespace profilt {

/// A node of the call tree, after stacks with the same keys have been merged.
struct Call {
  Key key = 0;
  double self = 0;
  double magnitude = 0;  ///< Of its own and its callees' self weights, added up.
  double total = 0;      ///< Likewise, with their signs.
};

/// Gets the calls from a root down to the one visited. Only that last one's weights are final.
using CallVisitor = std::function<void(std::span<const Call> path)>;

/// Visits the sampled part of a model's call tree: callees before their caller, and siblings by ascending
/// key. Takes 8 bytes a node.
void walk_calls(const Model& model, const std::vector<Key>& key_of_frame, const CallVisitor& visit);

[[nodiscard]] Costs count_keys(const Model& model, const std::vector<Key>& key_of_frame,
                               std::size_t key_count);

/// By frame, the keys that tell functions apart.
[[nodiscard]] std::vector<Key> function_keys(const Model& model);

/// See Costs::whole.
[[nodiscard]] double whole_of(const Model& model);

}  // namespace profilt
