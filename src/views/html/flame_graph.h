#pragma once

#include <cstdint>
#include <vector>

#include "model/call_tree.h"

namespace profilt {

struct FlameGraph {
  struct Box {
    Model::Index function = 0;
    std::uint32_t depth = 0;
    double width = 0;
  };

  std::vector<Box> boxes;  ///< Each is followed by those that it calls.
  double widest_left_out = 0;
};

/// The `limit` widest calls. A box's callers are always among them.
[[nodiscard]] FlameGraph make_flame_graph(const CallTree& tree, std::size_t limit);

}  // namespace profilt
