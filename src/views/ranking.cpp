#include "views/ranking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "views/figures.h"
#include "views/json_output.h"
#include "views/statistics.h"

namespace profilt {
namespace {

Json place_json(const std::string& file, const Model::Lines& lines) {
  Json place{{"file", or_null(file)}, {"line", or_null(lines.line)}};
  if (lines.last != 0) place.update({{"first_line", lines.first}, {"last_line", lines.last}});
  return place;
}

Json thread_json(const Model::Thread& thread) {
  const std::optional<Model::Activity>& activity = thread.activity;
  return {{"tid", or_null(thread.tid)},
          {"pid", or_null(thread.pid)},
          {"process", or_null(thread.process)},
          {"samples", activity ? Json(activity->samples) : Json()},
          {"cpu_ms", activity ? or_null(activity->cpu_ms) : Json()},
          {"from_ms", activity ? Json(activity->from_ms) : Json()},
          {"to_ms", activity ? Json(activity->to_ms) : Json()}};
}

Json range_json(const Spread& spread) { return {spread.least, spread.most}; }

void add_change(const Comparison& comparison, const Ranking::Change& change, Json& row) {
  row["base_self"] = change.self.base.median;
  row["base_total"] = change.total.base.median;
  row["self_is_noise"] = change.self.is_noise;
  row["total_is_noise"] = change.total.is_noise;
  if (!comparison.is_repeated()) return;
  row["self_range"] = range_json(change.self.now);
  row["total_range"] = range_json(change.total.now);
  row["base_self_range"] = range_json(change.self.base);
  row["base_total_range"] = range_json(change.total.base);
}

void add_comparison(const Comparison& comparison, Json& top) {
  const std::optional<Difference>& wall = comparison.wall_ms;
  top["base_total"] = comparison.whole.base.median;
  top["total_is_noise"] = comparison.whole.is_noise;
  top["duration_ms"] = wall ? Json(wall->now.median) : Json();
  top["base_duration_ms"] = wall ? Json(wall->base.median) : Json();
  top["runs"] = comparison.runs;
  top["base_runs"] = comparison.base_runs;
  if (comparison.is_repeated()) {
    top["total_range"] = range_json(comparison.whole.now);
    top["base_total_range"] = range_json(comparison.whole.base);
    top["p_value"] = comparison.chance;
    top["too_few_runs"] = comparison.has_too_few_runs();
  }
  if (comparison.fail_over)
    top.update({{"fail_over", *comparison.fail_over}, {"failed", comparison.fails()}});
}

Json row_json(const Ranking& ranking, const Ranking::Row& row) {
  const Model::Function& function = row.function;
  Json out{{"name", function.name},
           {"lib", or_null(function.lib)},
           {"self", row.cost.self},
           {"total", row.cost.total}};
  if (row.is_lower_bound) out["total_is_lower_bound"] = true;
  if (function.calls > 0) out["calls"] = function.calls;
  if (ranking.comparison) add_change(*ranking.comparison, *row.change, out);
  out.update(place_json(function.file, function.lines));
  if (function.is_specialisation) out["site"] = place_json(function.site.file, function.site);
  for (std::size_t kind = 0; row.runtime && kind < kCostKinds.size(); ++kind)
    out["costs"][std::string(kCostKinds[kind])] = (*row.runtime)[kind];
  if (row.thread) out.update(thread_json(*row.thread));
  if (const auto& theorem = row.theorem) {
    out["time_ms"] = or_null(theorem->time_ms);
    out["kernel"] = theorem->in_kernel;
    out["tactic"] = or_null(theorem->tactic);
    out["tactic_weight"] = theorem->in_tactic;
  }
  if (row.recursion > 1) out["recursion"] = row.recursion;
  if (ranking.form == Ranking::Form::kTree) out["depth"] = row.depth;
  if (ranking.form == Ranking::Form::kWithCalls) {
    const auto edge_json = [&](const Ranking::Edge& edge) {
      const Model::Function& other = ranking.by_key[edge.key];
      Json call{{"name", other.name}, {"lib", or_null(other.lib)}, {"weight", edge.weight}};
      if (edge.is_lower_bound) call["weight_is_lower_bound"] = true;
      return call;
    };
    out["callers"] = array_of(row.callers, edge_json);
    out["callees"] = array_of(row.callees, edge_json);
  }
  return out;
}

}  // namespace

bool Comparison::has_too_few_runs() const {
  return is_repeated() && least_chance(base_runs, runs) >= kSignificance;
}

double Comparison::growth() const { return denoised(100 * whole.change() / whole.base.median); }

bool Comparison::fails() const { return fail_over && whole.is_real() && growth() > *fail_over; }

const Difference& difference_of(const Ranking::Row& row, double Cost::*part) {
  return part == &Cost::self ? row.change->self : row.change->total;
}

void sort_rows(Ranking& ranking, double Cost::*part) {
  std::vector<Ranking::Row>& rows = ranking.rows;
  const bool gains_first = ranking.comparison && ranking.comparison->fail_over;
  const bool real_first = ranking.comparison && ranking.comparison->is_repeated();
  const auto size = [&](double weight) { return gains_first ? weight : std::abs(weight); };
  const auto order = [&](const Ranking::Row& row) {
    const bool comes_later = real_first && !(difference_of(row, part).is_real() && size(row.cost.*part) > 0);
    return std::tuple(comes_later, -size(row.cost.*part),
                      -size(part == &Cost::self ? row.cost.total : row.cost.self),
                      std::string_view(row.function.name), std::string_view(row.function.lib), row.key);
  };
  // Rows are large, so each is read once and moved once.
  std::vector<std::pair<decltype(order(rows.front())), Ranking::Row*>> places;
  places.reserve(rows.size());
  for (Ranking::Row& row : rows) places.emplace_back(order(row), &row);
  std::sort(places.begin(), places.end());
  std::vector<Ranking::Row> sorted;
  sorted.reserve(rows.size());
  for (const auto& place : places) sorted.push_back(std::move(*place.second));
  rows = std::move(sorted);
  ranking.sorted_by = part;
}

std::string to_json(const Ranking& ranking, std::size_t limit) {
  Json top{{"unit", ranking.unit}, {"total", ranking.whole}};
  if (ranking.is_wall_time) top["is_wall_time"] = true;
  if (ranking.cut_off > 0) top["cut_off"] = ranking.cut_off;
  if (ranking.comparison) add_comparison(*ranking.comparison, top);
  top["functions"] =
      array_of(at_most(limit, ranking.rows), [&](auto& row) { return row_json(ranking, row); });
  return json_line(std::move(top));
}

}  // namespace profilt
