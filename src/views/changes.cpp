#include "views/changes.h"

#include <algorithm>
#include <utility>

#include "model/cut_off.h"
#include "views/costs.h"
#include "views/figures.h"
#include "views/statistics.h"

namespace profilt {

void Changes::Counting::add(const SampleBatch& as_read,
                            const std::function<Key(const Model::Function&)>& key_of) {
  const SampleBatch batch = groups.take_in(as_read);
  const std::vector<Model::Function>& functions = groups.functions(batch.model);
  std::size_t key_count = costs.by_key.size();
  while (key_of_group.size() < functions.size()) {
    key_of_group.push_back(key_of(functions[key_of_group.size()]));
    key_count = std::max<std::size_t>(key_count, key_of_group.back() + 1);
  }
  while (key_of_frame.size() < groups.key_of_frame().size())
    key_of_frame.push_back(key_of_group[groups.key_of_frame()[key_of_frame.size()]]);
  costs.resize(key_count);
  batch.tally.add(batch.frames, key_of_frame, costs);
}

Changes::Weights Changes::Counting::finish(const Model& model) {
  const std::size_t key_count = costs.by_key.size();
  return {std::move(costs.by_key), std::move(costs.sampled), lower_bounds(model, key_of_frame, key_count),
          costs_by_key(model, key_of_frame, key_count)};
}

void Changes::count(const SampleBatch& batch) {
  counting_.add(batch, [this](const Model::Function& group) { return pairing_.number_of(group); });
}

void Changes::end_run(Side side, const ViewData& loaded, Read again) {
  const Model& model = loaded.model;
  Counting counting = std::exchange(counting_, Counting(grouping_));
  pairing_.add_run(side, model, counting.groups.functions(model));
  runs_.push_back({side, std::move(again), counting.finish(model), loaded.whole, model.interval_ms,
                   model.sample_weight, model.duration_ms, model.cut_off});
  unit_ = model.unit;
}

// If a key joins two groups, a sample may have both, and only the stacks can tell.
Changes::Weights Changes::by_key(const Run& run) {
  const Weights& old = run.weights;
  const std::size_t count = pairing_.key_count();
  Weights joined{std::vector<Cost>(count), std::vector<bool>(count), std::vector<bool>(count),
                 std::vector<RuntimeCosts>(old.runtime.empty() ? 0 : count)};
  for (Key number = 0; number < old.costs.size(); ++number) {
    if (!old.sampled[number]) continue;
    const Key key = pairing_.key_of_number(number);
    if (joined.sampled[key]) {
      Counting counting(grouping_);
      counting.costs.resize(count);
      const auto key_of = [this](const Model::Function& group) { return pairing_.key_of(group); };
      return counting.finish(run.again([&](const SampleBatch& batch) { counting.add(batch, key_of); }).model);
    }
    joined.sampled[key] = true;
    joined.costs[key] = old.costs[number];
    joined.is_lower_bound[key] = old.is_lower_bound[number];
    if (!old.runtime.empty()) joined.runtime[key] = old.runtime[number];
  }
  return joined;
}

Series Changes::series_of(const std::function<double(const Run&)>& figure) const {
  Series series;
  for (const Run& run : runs_)
    (run.side == Side::kBase ? series.base : series.now).push_back(denoised(figure(run)));
  return series;
}

Comparison Changes::compare_wholes() const {
  const Series wholes = series_of([](const Run& run) { return run.scale * run.whole; });
  Comparison comparison{
      .runs = wholes.now.size(), .base_runs = wholes.base.size(), .chance = chance_of(wholes)};
  for (const Run& run : runs_)
    comparison.sample_weight = std::max(comparison.sample_weight, run.scale * run.sample_weight);
  comparison.whole = judge(wholes, comparison.sample_weight);
  if (std::ranges::all_of(runs_, [](const Run& run) { return run.duration_ms > 0; }))
    comparison.wall_ms = judge(series_of(&Run::duration_ms), 0);
  return comparison;
}

RuntimeCosts Changes::runtime_change(Key key) const {
  RuntimeCosts change{};
  for (std::size_t kind = 0; kind < change.size(); ++kind) {
    const Series series = series_of([&](const Run& run) {
      return run.weights.runtime.empty() ? 0 : run.scale * run.weights.runtime[key][kind];
    });
    change[kind] = denoised(median(series.now) - median(series.base));
  }
  return change;
}

std::vector<Ranking::Row> Changes::compare_groups(double sample_weight) const {
  const bool has_runtime =
      std::ranges::any_of(runs_, [](const Run& run) { return !run.weights.runtime.empty(); });
  std::vector<Ranking::Row> rows;
  for (Key key = 0; key < pairing_.key_count(); ++key) {
    if (std::ranges::none_of(runs_, [&](const Run& run) { return run.weights.sampled[key]; })) continue;
    Ranking::Row& row = rows.emplace_back(Ranking::Row{.function = pairing_.group(key), .key = key});
    row.function.calls = 0;  // They would be one side's, among changes.
    row.is_lower_bound = std::ranges::any_of(runs_, [&](const Run& run) {
      return run.weights.is_lower_bound[key] && run.weights.costs[key].total < run.whole;
    });
    if (has_runtime) row.runtime = runtime_change(key);
  }
  const auto differences = [&](double Cost::*part) {
    std::vector<Series> all;
    all.reserve(rows.size());
    for (const Ranking::Row& row : rows)
      all.push_back(series_of([&](const Run& run) { return run.scale * run.weights.costs[row.key].*part; }));
    return judge_all(all, sample_weight);
  };
  const std::vector<Difference> selves = differences(&Cost::self);
  const std::vector<Difference> totals = differences(&Cost::total);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].cost = {selves[i].change(), totals[i].change()};
    rows[i].change = std::make_shared<Ranking::Change>(Ranking::Change{selves[i], totals[i]});
  }
  return rows;
}

Ranking Changes::rank(bool in_time) {
  pairing_.pair();
  for (Run& run : runs_) {
    run.weights = by_key(run);
    run.scale = in_time ? run.interval_ms : 1;
  }
  const Comparison comparison = compare_wholes();
  Ranking ranking{.unit = in_time ? "ms" : unit_,
                  .whole = comparison.whole.now.median,
                  .comparison = comparison,
                  .rows = compare_groups(comparison.sample_weight),
                  .cut_off = median(series_of([](const Run& run) { return run.scale * run.cut_off; }).now)};
  std::vector<RuntimeCosts> runtime;
  for (const Ranking::Row& row : ranking.rows) {
    if (row.runtime) runtime.push_back(*row.runtime);
  }
  ranking.remarks = explain_costs(runtime, comparison.whole.base.median, Signs::kShown);
  return ranking;
}

}  // namespace profilt
