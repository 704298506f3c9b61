#include "views/top.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "json/spelling.h"
#include "views/costs.h"
#include "views/figures.h"

namespace profilt {
namespace {

bool is_zero(const Cost& cost) { return cost.self == 0 && cost.total == 0; }

Cost minus(const Cost& a, const Cost& b) { return {denoised(a.self - b.self), denoised(a.total - b.total)}; }

void sort_rows(std::vector<Ranking::Row>& rows) {
  const auto order = [](const Ranking::Row& row) {
    return std::tuple(-std::abs(row.cost.self), -std::abs(row.cost.total),
                      std::string_view(row.function.name), std::string_view(row.function.lib), row.key);
  };
  // Rows are large, so each is moved once.
  std::vector<Ranking::Row*> places(rows.size());
  std::iota(places.begin(), places.end(), rows.data());
  std::sort(places.begin(), places.end(),
            [&](const auto* a, const auto* b) { return order(*a) < order(*b); });
  std::vector<Ranking::Row> sorted;
  sorted.reserve(rows.size());
  for (Ranking::Row* row : places) sorted.push_back(std::move(*row));
  rows = std::move(sorted);
}

std::set<std::string_view> libraries_of(const Model& model) {
  std::set<std::string_view> libraries;
  for (const Model::Function& function : model.functions) libraries.insert(function.lib);
  return libraries;
}

/// Numbers the functions of two models alike.
class Pairing {
 public:
  /// The key of each of `model`'s functions.
  std::vector<Key> add(const Model& model, const Model& other) {
    const std::set<std::string_view> shared = libraries_of(other);
    std::vector<Key> keys;
    for (const Model::Function& function : model.functions) {
      const std::string_view lib = shared.contains(function.lib) ? function.lib : std::string_view();
      const auto [entry, added] =
          keys_.try_emplace({function.name, lib}, static_cast<Key>(functions_.size()));
      if (added) functions_.push_back(&function);
      keys.push_back(entry->second);
    }
    return keys;
  }

  [[nodiscard]] const std::vector<const Model::Function*>& functions() const { return functions_; }

 private:
  std::map<std::pair<std::string_view, std::string_view>, Key> keys_;
  std::vector<const Model::Function*> functions_;
};

Costs count_by(const Model& model, const std::vector<Key>& key_of_function, std::size_t key_count) {
  const CallTree tree(model);
  return tree.count(tree.keys_of_frames(key_of_function), key_count);
}

using Members = std::vector<std::pair<std::string_view, std::string>>;

Members place_members(const std::string& file, const Model::Lines& lines) {
  Members members{{"file", file.empty() ? "null" : json::quoted(file)},
                  {"line", lines.line == 0 ? "null" : std::to_string(lines.line)}};
  if (lines.last != 0)
    members.insert(members.end(),
                   {{"first_line", std::to_string(lines.first)}, {"last_line", std::to_string(lines.last)}});
  return members;
}

void add_details(const Ranking::Row& row, Members& members) {
  const Model::Function& function = row.function;
  for (auto& member : place_members(function.file, function.lines)) members.push_back(std::move(member));
  if (function.is_specialisation)
    members.emplace_back("site", json_object(place_members(function.site.file, function.site)));
  if (!row.runtime) return;
  Members costs;
  for (std::size_t kind = 0; kind < kCostKinds.size(); ++kind)
    costs.emplace_back(kCostKinds[kind], exact((*row.runtime)[kind]));
  members.emplace_back("costs", json_object(costs));
}

}  // namespace

Ranking rank_functions(const CallTree& tree) {
  return rank_functions(tree.model(), tree.count(tree.function_keys(), tree.model().functions.size()));
}

Ranking rank_functions(const Model& model, const Costs& costs) {
  Ranking ranking{.unit = model.unit, .whole = costs.whole};
  const std::vector<RuntimeCosts> runtime = costs_by_function(model);
  ranking.remarks = explain_costs(runtime, costs.whole);
  for (Key key = 0; key < model.functions.size(); ++key) {
    const Cost cost = minus(costs.by_key[key], {});
    if (!is_zero(cost) || (costs.sampled[key] && model.functions[key].calls > 0)) {
      ranking.rows.push_back({.function = model.functions[key], .cost = cost, .key = key});
      if (!runtime.empty()) ranking.rows.back().runtime = runtime[key];
    }
  }
  sort_rows(ranking.rows);
  return ranking;
}

Ranking rank_changes(const Model& base, const Model& model) {
  Pairing pairing;
  const std::vector<Key> new_keys = pairing.add(model, base);
  const std::vector<Key> old_keys = pairing.add(base, model);
  const std::size_t count = pairing.functions().size();
  const Costs after = count_by(model, new_keys, count);
  const Costs before = count_by(base, old_keys, count);

  Ranking ranking{.unit = model.unit, .whole = after.whole, .base_whole = before.whole};
  for (Key key = 0; key < count; ++key) {
    const Cost change = minus(after.by_key[key], before.by_key[key]);
    if (is_zero(change)) continue;
    ranking.rows.push_back({*pairing.functions()[key], change, before.by_key[key], key});
    ranking.rows.back().function.calls = 0;  // They would be one side's, among changes.
  }
  sort_rows(ranking.rows);
  return ranking;
}

std::string to_json(const Ranking& ranking) {
  std::vector<std::string> functions;
  for (const Ranking::Row& row : ranking.rows) {
    Members members = {{"name", json::quoted(row.function.name)},
                       {"lib", row.function.lib.empty() ? "null" : json::quoted(row.function.lib)},
                       {"self", exact(row.cost.self)},
                       {"total", exact(row.cost.total)}};
    if (row.function.calls > 0) members.emplace_back("calls", std::to_string(row.function.calls));
    if (ranking.base_whole) {
      members.insert(members.end(),
                     {{"base_self", exact(row.base.self)}, {"base_total", exact(row.base.total)}});
    }
    add_details(row, members);
    functions.push_back(json_object(members));
  }
  Members members = {{"unit", json::quoted(ranking.unit)}, {"total", exact(ranking.whole)}};
  if (ranking.base_whole) members.emplace_back("base_total", exact(*ranking.base_whole));
  members.emplace_back("functions", json_array(functions));
  return json_object(members) + '\n';
}

}  // namespace profilt
