#include "views/html/flame_graph.h"

#include <algorithm>

namespace profilt {
namespace {

using Box = FlameGraph::Box;

/// A caller is at least as wide as its callee and less deep, so it always outranks it.
bool outranks(const Box& a, const Box& b) {
  return a.width != b.width ? a.width > b.width : a.depth < b.depth;
}

/// Leaves at most `limit` boxes, in their order, and raises `cutoff` to the best one that had to go.
void prune(std::vector<Box>& boxes, std::size_t limit, Box& cutoff) {
  if (boxes.size() <= limit) return;
  std::vector<Box> ranked = boxes;
  std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(limit), ranked.end(),
                   outranks);
  cutoff = ranked[limit];
  std::erase_if(boxes, [&](const Box& box) { return !outranks(box, cutoff); });
}

}  // namespace

FlameGraph make_flame_graph(const CallTree& tree, std::size_t limit) {
  std::vector<Box> boxes;
  Box cutoff;
  tree.walk(tree.function_keys(), [&](std::span<const Call> path) {
    const Box box{path.back().key, static_cast<std::uint32_t>(path.size() - 1), path.back().magnitude};
    if (outranks(box, cutoff)) boxes.push_back(box);
    if (boxes.size() > 2 * limit) prune(boxes, limit, cutoff);
  });
  prune(boxes, limit, cutoff);
  std::reverse(boxes.begin(), boxes.end());  // The walk put callers last.
  return {std::move(boxes), cutoff.width};
}

}  // namespace profilt
