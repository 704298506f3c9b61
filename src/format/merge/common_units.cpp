#include "format/merge/common_units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "format/tables/events.h"
#include "format/threads.h"

namespace profilt {
namespace {

constexpr const char* kWeights = "weights";
constexpr const char* kCpuTimes = "CPU times";

/// For each thing that a profile measures, the units that it uses.
using Measures = std::map<std::string, std::set<std::string>>;

Measures measures_of(const Document& document) {
  const json::Value time = document.meta()["sampleUnits"]["time"];
  Measures measures{{"times", {time.exists() ? time.string() : "ms"}}};
  const std::string cpu = cpu_unit_of(document).name;
  const std::string& counted = document.summary().counted;
  for (Row number = 0; number < document.thread_count(); ++number) {
    Thread thread = document.thread_alone(number);
    if (thread.samples.size() > 0)
      measures[kWeights].insert(counted.empty() ? unit_of(thread.samples) : counted);
    if (cpu.empty() || measures.contains(kCpuTimes)) continue;
    if (std::ranges::any_of(cpu_times_of(thread.samples), [](double used) { return used > 0; }))
      measures[kCpuTimes] = {cpu};
  }
  return measures;
}

double interval_of(const Document& document) { return document.summary().interval_ms; }

bool counts_samples(const Document& document) {
  for (Row number = 0; number < document.thread_count(); ++number) {
    const Table samples = document.thread_alone(number).samples;
    if (samples.size() > 0 && unit_of(samples) == "samples") return true;
  }
  return false;
}

/// Without the noise of dividing.
double ratio(double larger, double smaller) { return std::round(larger / smaller * 1e6) / 1e6; }

void scale(Table& samples, NumberColumn column, std::vector<double> values, double factor) {
  for (double& value : values) value = std::round(value * factor * 1e6) / 1e6;
  samples.put(column, std::move(values));
}

}  // namespace

CommonUnits::CommonUnits(std::span<const MergedInput> inputs)
    : quickest_(inputs.front().document), finest_cpu_(quickest_) {
  std::map<std::string, std::pair<std::set<std::string>, std::string>> first;  // The units, and who has them.
  for (const MergedInput& input : inputs) {
    const Document& document = *input.document;
    for (const auto& [what, own] : measures_of(document)) {
      const auto [known, is_first] = first.try_emplace(what, own, input.label);
      if (const auto& [expected, other] = known->second; own != expected) {
        throw Error(fmt::format("{} has its {} in {}, but {} in {}; merge only profiles of one kind",
                                input.label, what, fmt::join(own, " and "), other,
                                fmt::join(expected, " and ")));
      }
      if (what == kCpuTimes && (is_first || cpu_unit_of(document).scale < cpu_unit_of(*finest_cpu_).scale))
        finest_cpu_ = &document;
      if (what == kWeights) sampled_.push_back(&input);
    }
  }
  const auto known_interval = [](const MergedInput* input) {
    return interval_of(*input->document) > 0 ? interval_of(*input->document) : HUGE_VAL;
  };
  if (!sampled_.empty()) quickest_ = std::ranges::min(sampled_, {}, known_interval)->document;
}

// Timers that were set to one rate differ by less, and are not worth fractional weights.
double CommonUnits::weight_of_sample(const Document& input) const {
  constexpr double kSameRate = 1.005;
  const double common = interval_of(*quickest_);
  return common > 0 && interval_of(input) > kSameRate * common ? ratio(interval_of(input), common) : 1;
}

void CommonUnits::convert(const Document& input, Table& samples) const {
  if (samples.size() == 0) return;
  if (const double weight = weight_of_sample(input); weight != 1 && unit_of(samples) == "samples")
    scale(samples, column::kWeight, weights_of(samples), weight);

  if (!samples.has(column::kThreadCpuDelta)) return;
  const CpuUnit own = cpu_unit_of(input);
  const CpuUnit common = cpu_unit_of(*finest_cpu_);
  if (own.name != common.name) {
    samples.remove(column::kThreadCpuDelta);  // They meant nothing, and would now be taken for times.
  } else if (own.scale > common.scale) {
    scale(samples, column::kThreadCpuDelta, cpu_times_of(samples), ratio(own.scale, common.scale));
  }
}

void CommonUnits::describe(Plan& plan, std::vector<std::string>& notes) const {
  const auto take = [&](const Document& document, std::string_view key) {
    const json::Value value = document.meta()[key];
    plan.meta[std::string(key)] = value.exists() ? json::fixed_text(value.json()) : nullptr;
  };
  take(*finest_cpu_, "sampleUnits");
  for (const std::string_view key : {std::string_view("interval"), kIntervalIsUnknown, kCounted, kShownUnit})
    take(*quickest_, key);
  for (const MergedInput* input : sampled_) {
    if (!input->document->summary().has_times) take(*input->document, kTimesAreUnknown);
  }
  if (interval_of(*quickest_) <= 0) return;

  for (const MergedInput* input : sampled_) {
    const Document& document = *input->document;
    if (!counts_samples(document)) continue;
    if (interval_of(document) <= 0) {
      plan.meta[std::string(kIntervalIsUnknown)] = json::fixed_text("true");
      notes.push_back(
          input->label +
          " has no known sampling rate, so its counts stay as they are, and the result has no rate either");
    } else if (const double weight = weight_of_sample(document); weight != 1) {
      notes.push_back(fmt::format("{} has a sample every {:g} ms, so each counts as {:g} of {:g} ms",
                                  input->label, interval_of(document), weight, interval_of(*quickest_)));
    }
  }
}

}  // namespace profilt
