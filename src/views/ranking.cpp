#include "views/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include "json/spelling.h"
#include "views/figures.h"
#include "views/json_text.h"
#include "views/statistics.h"

namespace profilt {
namespace {

const char* truth(bool value) { return value ? "true" : "false"; }

using Members = std::vector<std::pair<std::string_view, std::string>>;

Members place_members(const std::string& file, const Model::Lines& lines) {
  Members members{{"file", text_or_null(file)},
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

void add_thread(const Model::Thread& thread, Members& members) {
  const Model::Activity activity = thread.activity.value_or(Model::Activity());
  const auto known = [&](double value) { return thread.activity ? exact(value) : "null"; };
  members.insert(members.end(), {{"tid", text_or_null(thread.tid)},
                                 {"pid", text_or_null(thread.pid)},
                                 {"process", text_or_null(thread.process)},
                                 {"samples", known(activity.samples)},
                                 {"cpu_ms", activity.cpu_ms ? exact(*activity.cpu_ms) : "null"},
                                 {"from_ms", known(activity.from_ms)},
                                 {"to_ms", known(activity.to_ms)}});
}

std::string edges_json(const Ranking& ranking, const std::vector<Ranking::Edge>& edges) {
  std::vector<std::string> items;
  items.reserve(edges.size());
  for (const auto& [key, weight] : edges) {
    items.push_back(json_object({{"name", json::quoted(ranking.by_key[key].name)},
                                 {"lib", text_or_null(ranking.by_key[key].lib)},
                                 {"weight", exact(weight)}}));
  }
  return json_array(items);
}

std::string range_json(const Spread& spread) { return json_array({exact(spread.least), exact(spread.most)}); }

void add_change(const Comparison& comparison, const Ranking::Change& change, Members& members) {
  members.insert(members.end(), {{"base_self", exact(change.self.base.median)},
                                 {"base_total", exact(change.total.base.median)},
                                 {"self_is_noise", truth(change.self.is_noise)},
                                 {"total_is_noise", truth(change.total.is_noise)}});
  if (!comparison.is_repeated()) return;
  members.insert(members.end(), {{"self_range", range_json(change.self.now)},
                                 {"total_range", range_json(change.total.now)},
                                 {"base_self_range", range_json(change.self.base)},
                                 {"base_total_range", range_json(change.total.base)}});
}

void add_comparison(const Comparison& comparison, Members& members) {
  const std::optional<Difference>& wall = comparison.wall_ms;
  members.insert(members.end(), {{"base_total", exact(comparison.whole.base.median)},
                                 {"total_is_noise", truth(comparison.whole.is_noise)},
                                 {"duration_ms", wall ? exact(wall->now.median) : "null"},
                                 {"base_duration_ms", wall ? exact(wall->base.median) : "null"},
                                 {"runs", std::to_string(comparison.runs)},
                                 {"base_runs", std::to_string(comparison.base_runs)}});
  if (comparison.is_repeated()) {
    members.insert(members.end(), {{"total_range", range_json(comparison.whole.now)},
                                   {"base_total_range", range_json(comparison.whole.base)},
                                   {"p_value", exact(comparison.chance)},
                                   {"too_few_runs", truth(comparison.has_too_few_runs())}});
  }
  if (comparison.fail_over)
    members.insert(members.end(),
                   {{"fail_over", exact(*comparison.fail_over)}, {"failed", truth(comparison.fails())}});
}

std::string row_json(const Ranking& ranking, const Ranking::Row& row) {
  Members members = {{"name", json::quoted(row.function.name)},
                     {"lib", text_or_null(row.function.lib)},
                     {"self", exact(row.cost.self)},
                     {"total", exact(row.cost.total)}};
  if (row.is_lower_bound) members.emplace_back("total_is_lower_bound", "true");
  if (row.function.calls > 0) members.emplace_back("calls", std::to_string(row.function.calls));
  if (ranking.comparison) add_change(*ranking.comparison, *row.change, members);
  add_details(row, members);
  if (row.thread) add_thread(*row.thread, members);
  if (const auto& theorem = row.theorem) {
    members.insert(members.end(), {{"time_ms", theorem->time_ms != 0 ? exact(theorem->time_ms) : "null"},
                                   {"kernel", exact(theorem->in_kernel)},
                                   {"tactic", text_or_null(theorem->tactic)},
                                   {"tactic_weight", exact(theorem->in_tactic)}});
  }
  if (row.recursion > 1) members.emplace_back("recursion", std::to_string(row.recursion));
  if (ranking.form == Ranking::Form::kTree) members.emplace_back("depth", std::to_string(row.depth));
  if (ranking.form == Ranking::Form::kWithCalls) {
    members.insert(members.end(), {{"callers", edges_json(ranking, row.callers)},
                                   {"callees", edges_json(ranking, row.callees)}});
  }
  return json_object(members);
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
  // Rows are large, so each is moved once.
  std::vector<Ranking::Row*> places(rows.size());
  std::iota(places.begin(), places.end(), rows.data());
  std::sort(places.begin(), places.end(),
            [&](const auto* a, const auto* b) { return order(*a) < order(*b); });
  std::vector<Ranking::Row> sorted;
  sorted.reserve(rows.size());
  for (Ranking::Row* row : places) sorted.push_back(std::move(*row));
  rows = std::move(sorted);
  ranking.sorted_by = part;
}

std::string to_json(const Ranking& ranking, std::size_t limit) {
  std::vector<std::string> functions;
  for (const Ranking::Row& row : std::span(ranking.rows).first(std::min(limit, ranking.rows.size())))
    functions.push_back(row_json(ranking, row));
  Members members = {{"unit", json::quoted(ranking.unit)}, {"total", exact(ranking.whole)}};
  if (ranking.is_wall_time) members.emplace_back("is_wall_time", "true");
  if (ranking.cut_off > 0) members.emplace_back("cut_off", exact(ranking.cut_off));
  if (ranking.comparison) add_comparison(*ranking.comparison, members);
  members.emplace_back("functions", json_array(functions));
  return json_object(members) + '\n';
}

}  // namespace profilt
