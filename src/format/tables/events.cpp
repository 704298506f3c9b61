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
  std::vector<double> weights = events.numbers("weight");
  for (Row row = 0; row < weights.size(); ++row) weights[row] = checked_weight(events, row, weights[row]);
  return weights;
}

void check_weights(const Table& events) {
  if (!events.has("weight")) return;
  for (const StoredTable& table : events.rows().stored()) {
    StoredCells cells(table, events.find("weight"), "weight");
    for (Row row = 0; row < table.size; ++row) checked_weight(events, row, json::to_number(cells.next()));
  }
}

std::vector<double> cpu_times_of(Table& events) {
  return events.has("threadCPUDelta") ? events.numbers("threadCPUDelta") : std::vector<double>();
}

std::vector<double> memory_addresses_of(Table& events) {
  if (!events.has("memoryAddress")) return {};
  const std::vector<double>& addresses = events.numbers("memoryAddress");
  return std::all_of(addresses.begin(), addresses.end(), [](double each) { return std::isfinite(each); })
             ? addresses
             : std::vector<double>();
}

std::vector<std::pair<Row, std::uint64_t>> calls_of(Table& samples) {
  std::vector<std::pair<Row, std::uint64_t>> calls;
  for (Row row = 0; samples.has("callCount") && row < samples.size(); ++row) {
    const Row stack = samples.indexes("stack")[row];
    const double count = samples.numbers("callCount")[row];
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
  if (!events.has("timeDeltas")) return events.numbers("time");
  std::vector<double> times = events.numbers("timeDeltas");
  std::partial_sum(times.begin(), times.end(), times.begin());
  std::transform(times.begin(), times.end(), times.begin(), rounded_time);
  return times;
}

void set_times(Table& events, const std::vector<double>& times) {
  if (!events.has("timeDeltas")) return events.put("time", times);
  std::vector<double> deltas;
  deltas.reserve(times.size());
  double sum = 0;
  for (const double time : times) sum += deltas.emplace_back(rounded_time(time - sum));
  events.put("timeDeltas", std::move(deltas));
  events.remove("time");
}

void restore_times(Table& events, std::vector<double> times, const std::vector<Row>& order) {
  if (!events.has("timeDeltas")) return;
  select_rows(times, order, 0.0);
  set_times(events, times);
}

void change_thread_ids(Table& events, const std::function<double(double)>& change) {
  if (!events.has("threadId")) return;
  const std::vector<double>& ids = events.numbers("threadId");
  for (Row row = 0; row < ids.size(); ++row) {
    if (!std::isnan(ids[row])) events.edit_numbers("threadId")[row] = change(ids[row]);
  }
}

void keep_events(Table& events, const RowMask& mask) {
  if (events.has("timeDeltas") && std::find(mask.begin(), mask.end(), false) != mask.end()) {
    std::vector<double>& deltas = events.edit_numbers("timeDeltas");
    double dropped = 0;
    for (Row row = 0; row < events.size(); ++row) {
      if (!mask[row]) dropped += deltas[row];
      if (mask[row] && dropped != 0) deltas[row] = rounded_time(deltas[row] + std::exchange(dropped, 0));
    }
  }
  events.keep(mask);
}

}  // namespace profilt
