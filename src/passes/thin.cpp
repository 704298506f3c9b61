#include "passes/thin.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "format/tables/events.h"
#include "passes/marker_spans.h"

namespace profilt {
namespace {

/// The leading bits of a positive float grow with it.
std::uint32_t duration_class(const MarkerSpan& span) {
  const double ms = span.is_interval ? span.time.end - span.time.start : 0;
  return std::bit_cast<std::uint32_t>(static_cast<float>(ms > 0 ? std::min(ms, 1e30) : 0)) >> 16;
}

// One of each run is drawn by its weight. Taking the same place in each would keep step with a periodic
// program.
void thin_events(Table& events, double share) {
  const std::uint64_t count = events.size();
  const auto runs =
      std::max<std::uint64_t>(1, static_cast<std::uint64_t>(share * static_cast<double>(count)));
  if (runs >= count) return;
  const std::vector<Row>& stacks = events.indexes("stack");
  std::vector<double> weights = weights_of(events);
  std::vector<double> cpu = cpu_times_of(events);
  RowMask kept(count);
  std::minstd_rand random(static_cast<std::minstd_rand::result_type>(count));
  for (std::uint64_t run = 0; run < runs; ++run) {
    std::uint64_t chosen = run * count / runs;
    double weight = 0;
    double magnitude = 0;
    double cpu_time = 0;
    for (std::uint64_t row = chosen; row < (run + 1) * count / runs; ++row) {
      if (!cpu.empty() && !std::isnan(cpu[row])) cpu_time += cpu[row];
      if (stacks[row] == kNone) continue;
      weight += weights[row];
      magnitude += std::abs(weights[row]);
      const double draw = static_cast<double>(random()) / std::minstd_rand::max();
      if (stacks[chosen] == kNone || draw * magnitude <= std::abs(weights[row])) chosen = row;
    }
    kept[chosen] = true;
    weights[chosen] = weight;
    if (!cpu.empty()) cpu[chosen] = cpu_time;
  }
  events.put("weight", std::move(weights));
  if (!cpu.empty()) events.put("threadCPUDelta", std::move(cpu));
  keep_events(events, kept);
}

}  // namespace

void thin_samples(Scope& scope, double share) {
  for (Thread& thread : scope.threads) {
    for (Table* events : thread.events()) thin_events(*events, share);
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

void MarkerThinner::thin(Scope& scope) {
  const auto keeps = [this](const MarkerSpan& span) {
    if (duration_class(span) != shortest_) return duration_class(span) > shortest_;
    owed_ += share_of_shortest_;
    const bool due = owed_ >= 1;
    owed_ -= due ? 1 : 0;
    return due;
  };
  for (Thread& thread : scope.threads) keep_markers(thread.markers, keeps);
}

}  // namespace profilt
