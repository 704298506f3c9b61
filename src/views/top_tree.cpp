#include "views/top_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "model/cut_off.h"
#include "views/figures.h"

namespace profilt {
namespace {

struct Node {
  Call call;
  std::size_t depth = 0;
  std::vector<std::size_t> callees;
};

/// Callees come before their callers. The last is a root above all others.
std::vector<Node> heavy_calls(const CallTree& tree, double least) {
  std::vector<Node> nodes;
  std::vector<std::size_t> orphans;
  const auto add = [&](const Call& call, std::size_t depth) {
    Node node{call, depth};
    for (; !orphans.empty() && nodes[orphans.back()].depth > depth; orphans.pop_back())
      node.callees.push_back(orphans.back());
    orphans.push_back(nodes.size());
    nodes.push_back(std::move(node));
  };
  tree.walk(tree.function_keys(), [&](std::span<const Call> path) {
    if (path.back().magnitude > 0 && path.back().magnitude >= least) add(path.back(), path.size());
  });
  add({.magnitude = HUGE_VAL}, 0);
  return nodes;
}

}  // namespace

Ranking rank_calls(const CallTree& tree, double whole, double least_share, std::size_t limit) {
  constexpr double kRounding = 1e-12;
  const Model& model = tree.model();
  std::vector<Node> nodes = heavy_calls(tree, least_share * whole * (1 - kRounding));

  // A caller is at least as heavy as its callee and less deep, so it comes first.
  const auto order = [&](std::size_t index) {
    const Node& node = nodes[index];
    return std::tuple(-denoised(node.call.magnitude), node.depth,
                      node.depth == 0 ? "" : std::string_view(model.functions[node.call.key].name), index);
  };
  const auto comes_first = [&](std::size_t a, std::size_t b) { return order(a) < order(b); };
  std::vector<std::size_t> ranked(nodes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::sort(ranked.begin(), ranked.end(), comes_first);
  const std::size_t last = ranked[std::min(limit, ranked.size() - 1)];

  Ranking ranking{.unit = model.unit, .whole = whole, .form = Ranking::Form::kTree, .cut_off = model.cut_off};
  const std::vector<bool> bounds = lower_bounds(model, tree.function_keys(), model.functions.size());
  bool is_cut_off = false;
  for (std::vector<std::size_t> waiting{nodes.size() - 1}; !waiting.empty();) {
    Node& node = nodes[waiting.back()];
    waiting.pop_back();
    if (node.depth == 1) is_cut_off = is_cut_off_root(model.functions[node.call.key]);
    if (node.depth > 0) {
      ranking.rows.push_back(
          {.function = model.functions[node.call.key],
           .cost = {denoised(node.call.self), denoised(node.call.total)},
           .key = node.call.key,
           .depth = node.depth - 1,
           .is_lower_bound = bounds[node.call.key] && !is_cut_off && node.call.total < whole});
      ranking.rows.back().function.calls = 0;  // They are the whole function's.
    }
    std::erase_if(node.callees, [&](std::size_t callee) { return comes_first(last, callee); });
    std::sort(node.callees.begin(), node.callees.end(), comes_first);
    waiting.insert(waiting.end(), node.callees.rbegin(), node.callees.rend());
  }
  return ranking;
}

}  // namespace profilt
