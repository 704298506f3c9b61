#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "passes/theorems/labels.h"
#include "views/figures.h"
#include "views/top.h"

namespace profilt {
namespace {

using Index = Model::Index;

const Model::Function& function_of(const Model& model, Index stack) {
  return model.functions[model.frames[model.stacks[stack].frame].function];
}

Index root_of(const Model& model, Index stack) {
  while (model.stacks[stack].parent != Model::kNone) stack = model.stacks[stack].parent;
  return stack;
}

std::vector<std::string> remarks_on(const Ranking& ranking) {
  std::vector<std::string> remarks;
  for (const Ranking::Row& row : ranking.rows) {
    const std::string_view name = row.function.name;
    const char* const meaning = name == label::kTracing     ? "what the trace itself cost"
                                : name == label::kNoTheorem ? "start-up, imports, parsing and other commands"
                                : name == label::kLinters   ? "Lean does not say for which declaration"
                                                            : nullptr;
    if (meaning != nullptr)
      remarks.push_back(fmt::format("{} ({}): {}.", name, percent(row.cost.total, ranking.whole), meaning));
  }
  return remarks;
}

}  // namespace

ViewData read_labels(const Read& read, const std::string& input) {
  // Until the model is whole, a frame of kNone stands for no theorem.
  std::vector<Model::Stack> stacks;
  StackFinder finder(stacks);
  std::map<Index, double> weights;
  ViewData loaded = read([&](const SampleBatch& batch) {
    const Index unlabelled = finder.find_or_add(Model::kNone, Model::kNone);
    std::vector<std::string_view> libs;
    libs.reserve(batch.model.frames.size());
    for (const Model::Frame& frame : batch.model.frames)
      libs.emplace_back(batch.model.functions[frame.function].lib);
    std::vector<Index> labels(batch.parents.size());
    for (Index stack = 0; stack < labels.size(); ++stack) {
      const Index frame = batch.frames[stack];
      const Index parent = batch.parents[stack] == Model::kNone ? unlabelled : labels[batch.parents[stack]];
      labels[stack] =
          !label::is_lib(libs[frame])
              ? parent
              : finder.find_or_add(libs[frame] == label::kTacticLib ? parent : Model::kNone, frame);
    }
    for (const Model::Sample& sample : batch.tally.samples()) weights[labels[sample.stack]] += sample.weight;
  });

  Model& model = loaded.model;
  if (stacks.size() == 1 && !weights.empty()) {
    throw Error(input +
                ": it names no theorems; record it with 'profilt record --theorems -- lean FILE', or give "
                "Lean's trace of the same run with --lean-trace");
  }
  const auto none =
      static_cast<Index>(std::ranges::find(model.functions, label::kNoTheorem, &Model::Function::name) -
                         model.functions.begin());
  if (none == model.functions.size())
    model.functions.push_back({std::string(label::kNoTheorem), std::string(label::kTheoremLib)});
  if (!stacks.empty()) stacks.front().frame = static_cast<Index>(model.frames.size());
  model.frames.push_back({none});
  model.stacks = std::move(stacks);
  model.threads = {{}};
  for (const auto& [stack, weight] : weights) model.threads.front().samples.push_back({stack, weight});
  return loaded;
}

ViewData count_theorems(const Read& read, const std::string& input, const Counter& count) {
  ViewData loaded = read_labels(read, input);
  for (Model::Sample& sample : loaded.model.threads.front().samples)
    sample.stack = root_of(loaded.model, sample.stack);
  count_whole(loaded.model, count);
  return loaded;
}

Ranking rank_theorems(const Read& read, const std::string& input) {
  struct Sums {
    double all = 0;
    double kernel = 0;
    std::map<std::string_view, double> by_tactic;
  };
  const ViewData loaded = read_labels(read, input);
  const Model& model = loaded.model;
  std::map<Index, Sums> by_function;
  for (const auto& [leaf, weight] : model.threads.front().samples) {
    const Index root = root_of(model, leaf);
    std::string_view tactic;
    bool is_kernels = false;
    for (Index stack = leaf; stack != root; stack = model.stacks[stack].parent) {
      const std::string& name = function_of(model, stack).name;
      is_kernels |= name == label::kKernel;
      if (tactic.empty() && !label::is_fixed(name)) tactic = name;
    }
    Sums& sums = by_function[model.frames[model.stacks[root].frame].function];
    sums.all += weight;
    if (is_kernels) sums.kernel += weight;
    if (!tactic.empty()) sums.by_tactic[tactic] += weight;
  }

  Ranking ranking{.unit = model.unit, .whole = loaded.whole, .is_wall_time = loaded.is_wall_time};
  const double ms_each = model.unit == "ms" ? 1 : model.unit == "samples" ? model.interval_ms : 0;
  for (const auto& [function, sums] : by_function) {
    const double weight = denoised(sums.all);
    if (weight == 0) continue;
    Ranking::Theorem theorem{denoised(weight * ms_each), denoised(sums.kernel)};
    const auto costliest =
        std::ranges::max_element(sums.by_tactic, {}, [](const auto& each) { return each.second; });
    if (costliest != sums.by_tactic.end() && costliest->second > 0)
      std::tie(theorem.tactic, theorem.in_tactic) = std::pair(costliest->first, denoised(costliest->second));
    ranking.rows.push_back({.function = model.functions[function],
                            .cost = {weight, weight},
                            .key = function,
                            .theorem = std::make_shared<Ranking::Theorem>(std::move(theorem))});
    ranking.rows.back().function.lib.clear();
  }
  sort_rows(ranking);
  std::stable_partition(ranking.rows.begin(), ranking.rows.end(),
                        [](const Ranking::Row& row) { return !label::is_fixed(row.function.name); });
  ranking.remarks = remarks_on(ranking);
  return ranking;
}

}  // namespace profilt
