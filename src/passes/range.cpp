#include "passes/range.h"

#include <algorithm>
#include <cmath>

#include "format/tables/events.h"
#include "json/spelling.h"

namespace profilt {
namespace {

RowMask within(Table& events, const TimeSpan& range, double offset) {
  RowMask kept;
  for (const double time : times_of(events))
    kept.push_back(time + offset >= range.start && time + offset < range.end);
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

}  // namespace

TimeSpan timeline_of(const Document& document) {
  const auto start = document.meta()["profilingStartTime"].number();
  const double end = document.meta()["profilingEndTime"].number().value_or(0);
  if (start && end != 0) return {*start, end};

  const double last_step = std::max(document.summary().interval_ms, 1e-6);  // The end is not part of a range.
  TimeSpan timeline{HUGE_VAL, -HUGE_VAL};
  for (Row number = 0; number < document.thread_count(); ++number) {
    Thread thread = document.thread_alone(number);
    const auto include = [&](double time) {
      if (!std::isfinite(time)) return;
      timeline.start = std::min(timeline.start, time + thread.time_offset);
      timeline.end = std::max(timeline.end, time + thread.time_offset + last_step);
    };
    for (Table* events : thread.events()) {
      for (const double time : times_of(*events)) include(time);
    }
    if (thread.samples.size() > 0) continue;
    thread.markers.for_each(false, [&](const Marker& marker) {
      include(marker.start);
      include(marker.end);
    });
  }
  return timeline.start <= timeline.end ? timeline : TimeSpan();
}

TimeSpan chosen_range(const TimeSpan& timeline, const SelectOptions& options) {
  return {timeline.start + options.from_ms.value_or(0), timeline.start + options.to_ms.value_or(HUGE_VAL)};
}

void cut_range(Scope& scope, const TimeSpan& range) {
  for (Thread& thread : scope.threads) {
    for (Table* events : thread.events()) keep_events(*events, within(*events, range, thread.time_offset));
    keep_markers(thread.markers, [&](const MarkerSpan& span) {
      return span.time.start < range.end && span.time.end >= range.start;
    });
  }
}

void cut_range(Plan& plan, const TimeSpan& range, const TimeSpan& timeline) {
  for (auto& [key, tracks] : plan.tracks) {
    for (Track& track : tracks) {
      for (Table& samples : track.samples) keep_events(samples, around(samples, range));
    }
  }
  plan.meta["profilingStartTime"] = json::literally(json::number_text(range.start));
  plan.meta["profilingEndTime"] = json::literally(json::number_text(std::min(range.end, timeline.end)));
}

}  // namespace profilt
