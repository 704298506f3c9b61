#include "views/top.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "model/cut_off.h"
#include "os/thread_budget.h"
#include "views/costs.h"
#include "views/figures.h"

namespace profilt {
namespace {

using Index = Model::Index;

/// Sums the edges into and out of the groups that match.
class Edges {
 public:
  explicit Edges(const std::vector<Pattern>& patterns) : patterns_(patterns) {}

  [[nodiscard]] bool matches(Key key) const { return matches_[key] != 0; }

  void extend(const std::vector<Model::Function>& groups) {
    while (matches_.size() < groups.size())
      matches_.push_back(any_found_in(patterns_, groups[matches_.size()].name) ? 1 : 0);
  }

  void add(const SampleBatch& batch, const std::vector<Key>& key_of_frame) {
    batch.tally.for_each_stack(batch.frames, [&](Index stack, Run run) {
      if (batch.parents[stack] == Model::kNone) return;
      const Key caller = key_of_frame[batch.frames[batch.parents[stack]]];
      const Key callee = key_of_frame[batch.frames[stack]];
      if (caller == callee || !(matches(caller) || matches(callee))) return;
      Sum& sum = sums_[std::uint64_t{caller} << 32 | callee];
      if (sum.counted.insert(run)) sum.weight += batch.tally.weight_of(run);
    });
  }

  void attach(Ranking& ranking, const std::vector<bool>& may_be_lost) const {
    std::vector<Ranking::Row*> rows(ranking.by_key.size());
    for (Ranking::Row& row : ranking.rows) rows[row.key] = &row;
    for (const auto& [ends, sum] : sums_) {
      const auto caller = static_cast<Key>(ends >> 32);
      const auto callee = static_cast<Key>(ends);
      const double weight = denoised(sum.weight);
      if (weight == 0) continue;
      const bool is_lower_bound = may_be_lost[caller] && weight < ranking.whole;
      if (rows[caller] != nullptr) rows[caller]->callees.push_back({callee, weight, is_lower_bound});
      if (rows[callee] != nullptr) rows[callee]->callers.push_back({caller, weight, is_lower_bound});
    }
    const auto order = [&](const Ranking::Edge& edge) {
      return std::tuple(-std::abs(edge.weight), std::string_view(ranking.by_key[edge.key].name), edge.key);
    };
    for (Ranking::Row& row : ranking.rows) {
      for (std::vector<Ranking::Edge>* edges : {&row.callers, &row.callees})
        std::sort(edges->begin(), edges->end(),
                  [&](const auto& a, const auto& b) { return order(a) < order(b); });
    }
  }

 private:
  struct Sum {
    CountedRuns counted;
    double weight = 0;
  };

  const std::vector<Pattern>& patterns_;
  std::vector<char> matches_;
  std::unordered_map<std::uint64_t, Sum> sums_;
};

}  // namespace

Ranking rank_functions(const Read& read, Grouping grouping, const std::vector<Pattern>& peek) {
  Groups groups(grouping);
  Costs costs;
  Edges edges(peek);
  ThreadBudget threads(0);
  const ViewData loaded = read([&](const SampleBatch& as_read) {
    const SampleBatch batch = groups.take_in(as_read);
    costs.resize(groups.functions(batch.model).size());
    const auto add_costs = [&] { batch.tally.add(batch.frames, groups.key_of_frame(), costs); };
    if (peek.empty()) return add_costs();
    edges.extend(groups.functions(batch.model));
    threads.run_both([&] { edges.add(batch, groups.key_of_frame()); }, add_costs);
  });

  const std::vector<Model::Function>& functions = groups.functions(loaded.model);
  const std::vector<RuntimeCosts> runtime =
      costs_by_key(loaded.model, groups.key_of_frame(), functions.size());
  Ranking ranking{.unit = loaded.model.unit,
                  .whole = loaded.whole,
                  .remarks = explain_costs(runtime, loaded.whole),
                  .cut_off = loaded.model.cut_off,
                  .is_wall_time = loaded.is_wall_time};
  const std::vector<bool> bounds = lower_bounds(loaded.model, groups.key_of_frame(), functions.size());
  for (Key key = 0; key < functions.size(); ++key) {
    const Cost cost = denoised(costs.by_key[key]);
    const bool is_seen =
        cost.self != 0 || cost.total != 0 || (costs.sampled[key] && functions[key].calls > 0);
    if (!is_seen || (!peek.empty() && !edges.matches(key))) continue;
    ranking.rows.push_back({.function = functions[key],
                            .cost = cost,
                            .key = key,
                            .is_lower_bound = bounds[key] && cost.total < loaded.whole});
    if (!runtime.empty()) ranking.rows.back().runtime = runtime[key];
  }
  if (!peek.empty()) {
    ranking.form = Ranking::Form::kWithCalls;
    ranking.by_key = functions;
    edges.attach(ranking, bounds);
  }
  sort_rows(ranking);
  return ranking;
}

}  // namespace profilt
