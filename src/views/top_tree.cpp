#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "model/call_tree.h"
#include "model/cut_off.h"
#include "views/figures.h"
#include "views/top.h"

namespace profilt {
namespace {

struct Node {
  Call call;
  std::size_t depth = 0;
  std::vector<std::size_t> callees;
};

/// In Lean's trace, the levels of one of `Meta`'s procedures differ in the terms that follow its name.
std::string_view procedure_of(std::string_view name) {
  return name.starts_with("Meta.") ? name.substr(0, name.find(": ")) : "";
}

/// Joins each run of direct recursion into its first stack. Returns, by stack, its longest run that has
/// samples.
std::vector<Model::Index> fold_recursion(Model& model, bool is_lean_trace) {
  using Index = Model::Index;
  std::vector<Model::Stack>& stacks = model.stacks;
  const auto is_again = [&](const Model::Stack& stack) {
    const Index caller = model.frames[stacks[stack.parent].frame].function;
    const Index callee = model.frames[stack.frame].function;
    const std::string_view procedure = is_lean_trace ? procedure_of(model.functions[callee].name) : "";
    return caller == callee ||
           (!procedure.empty() && procedure == procedure_of(model.functions[caller].name));
  };
  std::vector<Index> depths(stacks.size());
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) depths[sample.stack] = 1;
  }
  std::vector<bool> is_folded(stacks.size());
  for (std::size_t stack = stacks.size(); stack-- > 0;) {
    const Index parent = stacks[stack].parent;
    if (parent == Model::kNone || depths[stack] == 0) continue;
    is_folded[stack] = is_again(stacks[stack]);
    depths[parent] = std::max(depths[parent], is_folded[stack] ? depths[stack] + 1 : 1);
  }
  const auto first_of = [&](Index stack) {
    return stack != Model::kNone && is_folded[stack] ? stacks[stack].parent : stack;
  };
  for (Model::Stack& stack : stacks) stack.parent = first_of(stack.parent);
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) sample.stack = first_of(sample.stack);
  }
  for (std::size_t stack = 0; stack < stacks.size(); ++stack)
    depths[stack] = is_folded[stack] ? 0 : depths[stack];
  return depths;
}

/// `depths` is used up: each stack's becomes the number of its row.
void add_recursion(const Model& model, std::vector<Model::Index> depths, std::vector<Ranking::Row>& rows) {
  std::map<std::pair<Model::Index, Key>, Model::Index> by_caller;
  std::vector<Model::Index> path{Model::kNone};
  for (Model::Index row = 0; row < rows.size(); ++row) {
    path.resize(rows[row].depth + 1);
    path.push_back(by_caller[{path.back(), rows[row].key}] = row);
  }
  for (std::size_t stack = 0; stack < depths.size(); ++stack) {
    const auto [parent, frame] = model.stacks[stack];
    const Model::Index depth = std::exchange(depths[stack], Model::kNone);
    const Model::Index caller = parent == Model::kNone ? Model::kNone : depths[parent];
    if (depth == 0 || (parent != Model::kNone && caller == Model::kNone)) continue;
    const auto row = by_caller.find({caller, model.frames[frame].function});
    if (row == by_caller.end()) continue;
    depths[stack] = row->second;
    rows[row->second].recursion = std::max<std::size_t>(rows[row->second].recursion, depth);
  }
}

/// Callees come before their callers. The last is a root above all others.
std::vector<Node> heavy_calls(const Model& model, double least) {
  std::vector<Node> nodes;
  std::vector<std::size_t> orphans;
  const auto add = [&](const Call& call, std::size_t depth) {
    Node node{call, depth};
    for (; !orphans.empty() && nodes[orphans.back()].depth > depth; orphans.pop_back())
      node.callees.push_back(orphans.back());
    orphans.push_back(nodes.size());
    nodes.push_back(std::move(node));
  };
  walk_calls(model, function_keys(model), [&](std::span<const Call> path) {
    if (path.back().magnitude > 0 && path.back().magnitude >= least) add(path.back(), path.size());
  });
  add({.magnitude = HUGE_VAL}, 0);
  return nodes;
}

}  // namespace

Ranking rank_calls(ViewData loaded, double least_share, std::size_t limit) {
  constexpr double kRounding = 1e-12;
  Model& model = loaded.model;
  const double whole = loaded.whole;
  gather_cut_off(model);
  std::vector<Model::Index> depths = fold_recursion(model, loaded.is_wall_time);
  std::vector<Node> nodes = heavy_calls(model, least_share * whole * (1 - kRounding));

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

  Ranking ranking{.unit = model.unit,
                  .whole = whole,
                  .form = Ranking::Form::kTree,
                  .cut_off = model.cut_off,
                  .is_wall_time = loaded.is_wall_time};
  const std::vector<bool> bounds = lower_bounds(model, function_keys(model), model.functions.size());
  std::size_t cut_at = SIZE_MAX;  // The depth of the row for the stacks that were cut off, while below it.
  for (std::vector<std::size_t> waiting{nodes.size() - 1}; !waiting.empty();) {
    Node& node = nodes[waiting.back()];
    waiting.pop_back();
    if (node.depth > 0) {
      if (node.depth <= cut_at)
        cut_at = is_cut_off_root(model.functions[node.call.key]) ? node.depth : SIZE_MAX;
      ranking.rows.push_back(
          {.function = model.functions[node.call.key],
           .cost = {denoised(node.call.self), denoised(node.call.total)},
           .key = node.call.key,
           .depth = node.depth - 1,
           .is_lower_bound = bounds[node.call.key] && cut_at == SIZE_MAX && node.call.total < whole});
      ranking.rows.back().function.calls = 0;  // They are the whole function's.
    }
    std::erase_if(node.callees, [&](std::size_t callee) { return comes_first(last, callee); });
    std::sort(node.callees.begin(), node.callees.end(), comes_first);
    waiting.insert(waiting.end(), node.callees.rbegin(), node.callees.rend());
  }
  add_recursion(model, std::move(depths), ranking.rows);
  return ranking;
}

}  // namespace profilt
