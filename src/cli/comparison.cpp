#include "cli/comparison.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "cli/command.h"
#include "cli/terminal.h"
#include "rewrite/tasks.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;

std::string rate_of(const Measure& profile) {
  return profile.interval_ms > 0 ? fmt::format("{:.6g} Hz", 1000 / profile.interval_ms) : "an unknown rate";
}

/// Empty if samples can be compared as they are.
std::string differing_rates(std::span<const Measure> runs) {
  constexpr double kTolerance = 0.002;  // 999 Hz is as good as 1,000.
  const auto [fast, slow] = std::ranges::minmax_element(runs, {}, &Measure::interval_ms);
  if (fast->unit != "samples" || slow->interval_ms - fast->interval_ms <= kTolerance * slow->interval_ms)
    return "";
  return fmt::format("{}: sampled at {}, but {} at {}", fast->name, rate_of(*fast), slow->name,
                     rate_of(*slow));
}

bool rates_are_known(std::span<const Measure> runs) {
  return std::ranges::all_of(runs, [](const Measure& run) { return run.interval_ms > 0; });
}

}  // namespace

Measure::Measure(const Input& input, const Model& model)
    : name(input.name()),
      unit(model.unit),
      counted(model.counted.empty() ? unit : model.counted),
      interval_ms(model.interval_ms) {}

bool check_comparable(std::span<const Measure> runs, bool strict) {
  const Measure& first = runs.front();
  for (const Measure& run : runs) {
    if (run.counted == first.counted) continue;
    throw Error(fmt::format("{}: measures {}, but {} measures {}; compare profiles of the same kind",
                            first.name, first.counted, run.name, run.counted));
  }
  const std::string rates = differing_rates(runs);
  if (rates.empty()) return false;
  const bool are_known = rates_are_known(runs);
  if (strict && !are_known) throw Error(rates + "; give both in the same format");
  say(note_on_rates(runs));
  return are_known;
}

std::string note_on_rates(std::span<const Measure> runs) {
  const std::string rates = differing_rates(runs);
  if (rates.empty()) return "";
  return rates + (rates_are_known(runs) ? ", so they are compared in time"
                                        : "; sample counts at different rates do not compare directly");
}

void count_as_time(Model& model) {
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) sample.weight *= model.interval_ms;
  }
  model.sample_weight *= model.interval_ms;
  model.cut_off *= model.interval_ms;
  model.unit = "ms";
}

bool is_directory_of_runs(const std::string& path) {
  std::error_code unknown;
  return path != "-" && fs::is_directory(path, unknown);
}

std::vector<std::string> files_of_runs(const std::string& directory) {
  std::error_code error;
  std::set<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const std::string name = entry.path().filename();
    std::error_code unknown;
    if (entry.is_regular_file(unknown) && !name.starts_with('.') && !name.ends_with(".syms.json"))
      paths.insert(entry.path());
  }
  if (error) throw Error(directory + ": " + error.message());
  // A profile and its demangled sibling are one run.
  std::vector<std::string> runs;
  std::ranges::copy_if(paths, std::back_inserter(runs), [&](const std::string& path) {
    const std::string sibling = default_output_for(path);
    return sibling == path || !paths.contains(sibling);
  });
  return runs;
}

Runs::Runs(std::string base, std::string now, OutputGuard& guard)
    : base_(std::move(base)), now_(std::move(now)) {
  if (base_ == "-" && now_ == "-") throw UsageError("INPUT and --base cannot both be stdin");
  for (const auto& [side, path] : {std::pair(Side::kBase, base_), {Side::kNew, now_}}) {
    if (!is_directory_of_runs(path)) {
      runs_.push_back({side, path, std::make_shared<Input>(path)});
      continue;
    }
    for (const std::string& file : files_of_runs(path)) {
      guard.add_input(file);
      runs_.push_back({side, file, nullptr});
    }
  }
  guard.check_redirection(STDOUT_FILENO);
}

bool Runs::count(const Load& load, std::span<Changes> counters, bool strict) {
  const Counter count_all = [&](const SampleBatch& batch) {
    for (Changes& changes : counters) changes.count(batch);
  };
  std::vector<Measure> measures;
  for (const Run& run : std::exchange(runs_, {})) {
    try {
      const std::shared_ptr<Input> input = run.open();
      const ViewData loaded = load(*input, count_all);
      for (Changes& changes : counters)
        changes.end_run(run.side, loaded,
                        [load, run](const Counter& again) { return load(*run.open(), again); });
      measures.emplace_back(*input, loaded.model);
      audience_ = audience_.with(*input);
      const bool is_timed = loaded.model.unit == "samples" && loaded.model.interval_ms > 0;
      runs_.emplace_back(run).whole = loaded.whole * (is_timed ? loaded.model.interval_ms : 1);
    } catch (const WrongKindOfInput&) {
      if (run.input) throw;
      say(run.path + ": not a profile, so not counted as a run");
    }
  }
  for (const auto& [side, path] : {std::pair(Side::kBase, base_), {Side::kNew, now_}}) {
    if (std::ranges::count(runs_, side, &Run::side) == 0)
      throw Error(path +
                  ": no profile is directly in it; fill it with 'profilt record --runs 5 --out-dir DIR'");
  }
  return check_comparable(measures, strict);
}

std::shared_ptr<Input> Runs::median_run(Side side) const {
  std::vector<Run> runs = runs_;
  std::erase_if(runs, [&](const Run& run) { return run.side != side; });
  std::ranges::sort(runs, {}, [](const Run& run) { return std::tie(run.whole, run.path); });
  return runs.at(runs.size() / 2).open();
}

}  // namespace profilt::cli
