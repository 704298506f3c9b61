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

/// The sampled part of a model's call tree, which all views are computed from.
///
/// Recordings have millions of nodes, and stacks thousands deep. So a walk visits each node once instead of
/// once per sample, never recurses, and merges as it goes instead of building a second tree.
class CallTree {
 public:
  /// Gets the calls from a root down to the one visited. Only that last one's weights are final.
  using Visitor = std::function<void(std::span<const Call> path)>;

  /// `model` must outlive this and not change. Takes 8 bytes a node.
  explicit CallTree(const Model& model);

  [[nodiscard]] const Model& model() const { return model_; }

  /// Visits callees before their caller, and siblings by ascending key.
  void walk(const std::vector<Key>& key_of_frame, const Visitor& visit) const;

  [[nodiscard]] Costs count(const std::vector<Key>& key_of_frame, std::size_t key_count) const;

  /// See Costs::whole.
  [[nodiscard]] double whole(const std::vector<Key>& key_of_frame) const;

  [[nodiscard]] std::vector<Key> keys_of_frames(const std::vector<Key>& key_of_function) const;

  /// The keys that tell functions apart.
  [[nodiscard]] std::vector<Key> function_keys() const;

 private:
  class Walk;

  // Each node's children form a list. Samples are children too, numbered after the stack nodes.
  const Model& model_;
  std::vector<Model::Index> first_child_;
  std::vector<Model::Index> next_sibling_;
  Model::Index first_root_ = Model::kNone;
  std::vector<double> sample_weights_;
};

/// See Costs::whole.
[[nodiscard]] double whole_of(const Model& model);

}  // namespace profilt
