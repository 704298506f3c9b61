#include "format/tables/events.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "format/tables/columns.h"
#include "format/tables/damage.h"
#include "json/spelling.h"

namespace profilt {
namespace {

double checked_weight(const Table& events, Row row, double weight) {
  constexpr double kMaxWeight = 1e290;
  if (std::abs(weight) > kMaxWeight)
    throw DamagedProfile(
        fmt::format("{}.weight[{}] is so large that sums overflow", key_of(events.id()), row));
  return std::isnan(weight) ? 1 : weight;
}

}  // namespace

double rounded_time(double ms) { return std::round(ms * 1e6) / 1e6; }

std::vector<double> weights_of(Table& events) {
  std::vector<double> weights = events.numbers(column::kWeight);
  for (Row row = 0; row < weights.size(); ++row) weights[row] = checked_weight(events, row, weights[row]);
  return weights;
}

void check_weights(const Table& events) {
  if (!events.has(column::kWeight)) return;
  for (const StoredTable& table : events.rows().stored()) {
    StoredCells cells(table, events.find(column::kWeight), "weight");
    for (Row row = 0; row < table.size; ++row) checked_weight(events, row, json::to_number(cells.next()));
  }
}

std::vector<double> cpu_times_of(Table& events) {
  return events.has(column::kThreadCpuDelta) ? events.numbers(column::kThreadCpuDelta)
                                             : std::vector<double>();
}

std::vector<double> memory_addresses_of(Table& events) {
  if (!events.has(column::kMemoryAddress)) return {};
  const std::vector<double>& addresses = events.numbers(column::kMemoryAddress);
  return std::all_of(addresses.begin(), addresses.end(), [](double each) { return std::isfinite(each); })
             ? addresses
             : std::vector<double>();
}

std::vector<std::pair<Row, std::uint64_t>> calls_of(Table& samples) {
  std::vector<std::pair<Row, std::uint64_t>> calls;
  for (Row row = 0; samples.has(column::kCallCount) && row < samples.size(); ++row) {
    const Row stack = samples.indexes(column::kStack)[row];
    const double count = samples.numbers(column::kCallCount)[row];
    if (stack != kNone && count > 0 && count < 1e19)
      calls.emplace_back(stack, static_cast<std::uint64_t>(count));
  }
  return calls;
}

std::string unit_of(const Table& samples) {
  const std::string type = samples.object()["weightType"].string();
  return type == "tracing-ms" ? "ms" : type == "bytes" ? type : "samples";
}

std::vector<double> times_of(Table& events) {
  if (!events.has(column::kTimeDeltas)) return events.numbers(column::kTime);
  std::vector<double> times = events.numbers(column::kTimeDeltas);
  std::partial_sum(times.begin(), times.end(), times.begin());
  std::transform(times.begin(), times.end(), times.begin(), rounded_time);
  return times;
}

void set_times(Table& events, const std::vector<double>& times) {
  if (!events.has(column::kTimeDeltas)) return events.put(column::kTime, times);
  std::vector<double> deltas;
  deltas.reserve(times.size());
  double sum = 0;
  for (const double time : times) sum += deltas.emplace_back(rounded_time(time - sum));
  events.put(column::kTimeDeltas, std::move(deltas));
  events.remove(column::kTime);
}

void restore_times(Table& events, std::vector<double> times, const std::vector<Row>& order) {
  if (!events.has(column::kTimeDeltas)) return;
  select_rows(times, order, 0.0);
  set_times(events, times);
}

void change_thread_ids(Table& events, const std::function<double(double)>& change) {
  if (!events.has(column::kThreadId)) return;
  const std::vector<double>& ids = events.numbers(column::kThreadId);
  for (Row row = 0; row < ids.size(); ++row) {
    if (!std::isnan(ids[row])) events.edit_numbers(column::kThreadId)[row] = change(ids[row]);
  }
}

void keep_events(Table& events, const RowMask& mask) {
  if (events.has(column::kTimeDeltas) && std::find(mask.begin(), mask.end(), false) != mask.end()) {
    std::vector<double>& deltas = events.edit_numbers(column::kTimeDeltas);
    double dropped = 0;
    for (Row row = 0; row < events.size(); ++row) {
      if (!mask[row]) dropped += deltas[row];
      if (mask[row] && dropped != 0) deltas[row] = rounded_time(deltas[row] + std::exchange(dropped, 0));
    }
  }
  events.keep(mask);
}

}  // namespace profilt
