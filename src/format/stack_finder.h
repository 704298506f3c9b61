#pragma once

#include <vector>

#include "format/pair_map.h"

namespace profilt {

/// A node of a call tree.
struct StackNode {
  Row parent = kNone;  ///< Lower than this node's own index, or kNone for a root.
  Row frame = 0;
};

/// Keeps a list of stacks free of repeats. Over nine in ten stacks directly follow their parent there, so
/// only the others are hashed.
class StackFinder {
 public:
  /// `stacks` must be empty, and outlive this.
  explicit StackFinder(std::vector<StackNode>& stacks) : stacks_(&stacks) {}

  Row find_or_add(Row parent, Row frame) {
    std::vector<StackNode>& stacks = *stacks_;
    const auto fresh = static_cast<Row>(stacks.size());
    Row found = parent + 1;  // The first, for a root.
    if (found != fresh && (stacks[found].parent != parent || stacks[found].frame != frame))
      found = others_.find_or_add(parent, frame, fresh);
    if (found == fresh) stacks.push_back({parent, frame});
    return found;
  }

 private:
  std::vector<StackNode>* stacks_;
  PairMap others_;
};

}  // namespace profilt
