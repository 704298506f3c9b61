#include "passes/thin.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "format/marker_spans.h"
#include "format/tables/events.h"

namespace profilt {
namespace {

/// The leading bits of a positive float grow with it.
std::uint32_t duration_class(const MarkerSpan& span) {
  if (span.has_image) return kDurationOfScreenshots;
  const double ms = span.is_interval ? span.time.end - span.time.start : 0;
  return 1 + (std::bit_cast<std::uint32_t>(static_cast<float>(ms > 0 ? std::min(ms, 1e30) : 0)) >> 16);
}

/// From 0 to 1. Those below any share are spread evenly over successive numbers, but keep step with no
/// period.
double lot_of(double number) {
  const auto whole =
      static_cast<std::uint64_t>(std::isfinite(number) ? std::fmod(std::abs(number), 0x1p63) : 0);
  return static_cast<double>(whole * 0x9e3779b97f4a7c15U >> 11) / 0x1p53;
}

/// Splits `rows` evenly into about `share` as many runs, and at least one.
template <typename Visit>
void for_each_run(std::span<const Row> rows, double share, Visit visit) {
  const std::uint64_t count = rows.size();
  const auto runs = std::min(
      count, std::max<std::uint64_t>(1, static_cast<std::uint64_t>(share * static_cast<double>(count))));
  for (std::uint64_t run = 0; run < runs; ++run)
    visit(rows.first((run + 1) * count / runs).subspan(run * count / runs));
}

/// Gives the row `kept` the sum of the run's values, if it has any.
void sum_into(std::vector<double>& values, Row kept, std::span<const Row> run) {
  for (const Row row : run) {
    if (row != kept && !std::isnan(values[row]))
      values[kept] = values[row] + (std::isnan(values[kept]) ? 0 : values[kept]);
  }
}

// One of each run is drawn by its weight. Taking the same place in each would keep step with a periodic
// program. Negative weights have runs of their own, lest they cancel others.
RowMask draw_from_runs(Table& events, std::vector<double>& weights, double share) {
  const std::vector<Row>& stacks = events.indexes(column::kStack);
  std::vector<double> cpu = cpu_times_of(events);
  std::array<std::vector<Row>, 2> by_sign;
  for (Row row = 0; row < stacks.size(); ++row) {
    if (stacks[row] == kNone) weights[row] = 0;
    by_sign[weights[row] < 0 ? 1 : 0].push_back(row);
  }
  RowMask kept(stacks.size());
  std::minstd_rand random(events.size());
  for (const std::vector<Row>& rows : by_sign) {
    for_each_run(rows, share, [&](std::span<const Row> run) {
      Row chosen = run.front();
      double magnitude = 0;
      for (const Row row : run) {
        magnitude += std::abs(weights[row]);
        const double draw = static_cast<double>(random()) / std::minstd_rand::max();
        if (stacks[row] != kNone && draw * magnitude <= std::abs(weights[row])) chosen = row;
      }
      kept[chosen] = true;
      sum_into(weights, chosen, run);
      if (!cpu.empty()) sum_into(cpu, chosen, run);
    });
  }
  if (!cpu.empty()) events.put(column::kThreadCpuDelta, std::move(cpu));
  return kept;
}

// The viewer takes an allocation without its release for a leak, so the two stay or go by their address, and
// are raised alike.
RowMask draw_by_address(const std::vector<double>& addresses, std::vector<double>& weights, double share) {
  double least = 1;
  for (Row row = 0; row < weights.size(); ++row)
    least = weights[row] > 0 ? std::min(least, lot_of(addresses[row])) : least;
  RowMask kept(weights.size());
  double whole = 0;
  double part = 0;
  for (Row row = 0; row < weights.size(); ++row) {
    kept[row] = lot_of(addresses[row]) <= std::max(share, least);
    whole += std::max(weights[row], 0.0);
    part += kept[row] ? std::max(weights[row], 0.0) : 0;
  }
  for (double& weight : weights) weight = part > 0 ? std::round(weight * whole / part) : weight;
  return kept;
}

void thin_events(Table& events, double share) {
  if (events.size() <= 1) return;
  std::vector<double> weights = weights_of(events);
  const std::vector<double> addresses = memory_addresses_of(events);
  const RowMask kept =
      addresses.empty() ? draw_from_runs(events, weights, share) : draw_by_address(addresses, weights, share);
  events.put(column::kWeight, std::move(weights));
  keep_events(events, kept);
}

// A row holds the changes since the one before, and the first row's are not shown.
void thin_counter(Table& samples, double share) {
  if (samples.size() <= 2) return;
  std::vector<Row> rows(samples.size() - 1);
  std::iota(rows.begin(), rows.end(), 1);
  RowMask kept(samples.size());
  kept[0] = true;
  for_each_run(rows, share, [&](std::span<const Row> run) {
    kept[run.back()] = true;
    for (const NumberColumn column : {column::kCount, column::kNumber})
      sum_into(samples.edit_numbers(column), run.back(), run);
  });
  keep_events(samples, kept);
}

}  // namespace

void thin_samples(StackTables& tables, double share) {
  for (Thread& thread : tables.threads) {
    for (Table* events : thread.events()) thin_events(*events, share);
  }
}

void thin_counters(Plan& plan, double share) {
  for (auto& [key, tracks] : plan.tracks) {
    for (Track& track : tracks) {
      for (Table& samples : track.samples) thin_counter(samples, share);
    }
  }
}

MarkerDurations count_durations(const Document& document) {
  MarkerDurations durations;
  for (Row number = 0; number < document.thread_count(); ++number) {
    Thread thread = document.thread_alone(number);
    keep_markers(thread.markers,
                 [&](const MarkerSpan& span) { return ++durations[duration_class(span)] > 0; });
  }
  return durations;
}

MarkerThinner::MarkerThinner(const MarkerDurations& durations, double share) {
  double wanted = 0;
  for (const auto& [duration, count] : durations) wanted += share * static_cast<double>(count);
  for (auto longest = durations.rbegin(); longest != durations.rend(); ++longest) {
    const auto count = static_cast<double>(longest->second);
    shortest_ = longest->first;
    share_of_shortest_ = wanted / count;
    if (wanted <= count) break;
    wanted -= count;
  }
}

void MarkerThinner::thin(StackTables& tables) {
  const auto keeps = [this](const MarkerSpan& span) {
    if (duration_class(span) != shortest_) return duration_class(span) > shortest_;
    return lot_of(span.message ? *span.message : ++seen_) < share_of_shortest_;
  };
  for (Thread& thread : tables.threads) keep_markers(thread.markers, keeps);
}

}  // namespace profilt
