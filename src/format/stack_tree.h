#pragma once

#include <vector>

#include "format/pair_map.h"
#include "format/tables/schema.h"

namespace profilt {

/// Finds the stacks that repeat a parent and a frame. Over nine in ten stacks are their parent's first child,
/// and mostly the next row, so only the others are hashed.
class StackTree {
 public:
  explicit StackTree(std::size_t expected = 0) { first_children_.reserve(expected); }

  /// The stack with this parent, which is kNone or one of the tree's, and this frame. A new one is numbered
  /// next.
  Row find_or_add(Row parent, Row frame) {
    const auto fresh = static_cast<Row>(first_children_.size());
    if (parent != kNone) {
      Child& first = first_children_[parent];
      if (first.stack == kNone) first = {frame, fresh};
      if (first.frame == frame) return note(first.stack);
    }
    return note(others_.find_or_add(parent, frame, fresh));
  }

 private:
  struct Child {
    Row frame = kNone;
    Row stack = kNone;
  };

  Row note(Row stack) {
    if (stack == first_children_.size()) first_children_.emplace_back();
    return stack;
  }

  std::vector<Child> first_children_;
  PairMap others_;
};

}  // namespace profilt
