#include "passes/range.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>

#include "format/tables/events.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

RowMask within(Table& events, const TimeSpan& range) {
  RowMask kept;
  for (const double time : times_of(events)) kept.push_back(time >= range.start && time < range.end);
  return kept;
}

/// A counter's row holds the change since the one before, so one more is needed on each side.
RowMask around(Table& samples, const TimeSpan& range) {
  const std::vector<double> times = times_of(samples);
  RowMask kept(times.size());
  for (std::size_t row = 0; row < times.size(); ++row) {
    kept[row] = (row + 1 == times.size() || times[row + 1] >= range.start) &&
                (row == 0 || times[row - 1] < range.end);
  }
  return kept;
}

bool touches(const TimeSpan& span, const TimeSpan& range) {
  return range.start < range.end && span.start < range.end && span.end >= range.start;
}

RowMask calls_touching(Table& tracer, const TimeSpan& range) {
  const std::vector<double>& starts = tracer.numbers(column::kTimestamps);  // Both are in microseconds.
  const std::vector<double>& durations = tracer.numbers(column::kDurations);
  RowMask kept(starts.size());
  for (std::size_t row = 0; row < starts.size(); ++row) {
    const double end = starts[row] + (durations[row] > 0 ? durations[row] : 0);
    kept[row] = touches({starts[row] / 1000, end / 1000}, range);
  }
  return kept;
}

std::unordered_map<std::size_t, TimeSpan> messages_of(const Document& document) {
  std::unordered_map<std::size_t, TimeSpan> spans;
  for (Row number = 0; number < document.thread_count(); ++number) {
    const Thread thread = document.thread_alone(number);
    thread.markers.for_each(true, [&](const Marker& marker) {
      if (marker.type != kMessageType) return;
      TimeSpan& span =
          spans.try_emplace(message_of(marker, thread.pid), TimeSpan{HUGE_VAL, -HUGE_VAL}).first->second;
      span = {std::min(span.start, marker.start), std::max(span.end, marker.end)};
    });
  }
  return spans;
}

}  // namespace

RangeCut::RangeCut(const Document& document, const SelectOptions& options)
    : document_(document), timeline_(timeline_of(document)) {
  if (!document.summary().has_times)
    throw BadInput("it does not say when things happened, so --range cannot apply");
  const double start = timeline_.start + options.from_ms.value_or(0);
  range_ = {start, start > timeline_.end ? start : timeline_.start + options.to_ms.value_or(HUGE_VAL)};
}

bool RangeCut::is_under_way(const Marker& message, const Thread& thread) {
  if (!messages_) messages_ = messages_of(document_);
  return touches((*messages_)[message_of(message, thread.pid)], range_);
}

void RangeCut::cut(StackTables& tables) {
  for (Thread& thread : tables.threads) {
    for (Table* events : thread.events()) keep_events(*events, within(*events, range_));
    if (thread.js_tracer.size() > 0) thread.js_tracer.keep(calls_touching(thread.js_tracer, range_));
    keep_markers(
        thread.markers, [&](const MarkerSpan& span) { return span.is_marked || touches(span.time, range_); },
        [&](const Marker& marker) { return marker.type == kMessageType && is_under_way(marker, thread); });
  }
}

void RangeCut::cut(Plan& plan) const {
  for (auto& [key, tracks] : plan.tracks) {
    for (Track& track : tracks) {
      for (Table& samples : track.samples) keep_events(samples, around(samples, range_));
    }
  }
  set_timeline(plan, {range_.start, std::min(range_.end, timeline_.end)});
}

}  // namespace profilt
