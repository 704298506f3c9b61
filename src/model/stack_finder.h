#pragma once

#include <vector>

#include "format/pair_map.h"
#include "model/model.h"

namespace profilt {

/// Keeps a list of stacks free of repeats. Unlike StackTree it can read the list, and over nine in ten stacks
/// directly follow their parent there, so it holds only the others.
class StackFinder {
 public:
  /// `stacks` must be empty, and outlive this.
  explicit StackFinder(std::vector<Model::Stack>& stacks) : stacks_(&stacks) {}

  Model::Index find_or_add(Model::Index parent, Model::Index frame) {
    std::vector<Model::Stack>& stacks = *stacks_;
    const auto fresh = static_cast<Model::Index>(stacks.size());
    Model::Index found = parent + 1;  // The first, for a root.
    if (found != fresh && (stacks[found].parent != parent || stacks[found].frame != frame))
      found = others_.find_or_add(parent, frame, fresh);
    if (found == fresh) stacks.push_back({parent, frame});
    return found;
  }

 private:
  std::vector<Model::Stack>* stacks_;
  PairMap others_;
};

}  // namespace profilt
