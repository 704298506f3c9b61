#include "format/timeline.h"

#include <algorithm>
#include <cmath>

#include "format/tables/events.h"
#include "json/spelling.h"

namespace profilt {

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
      timeline.start = std::min(timeline.start, time);
      timeline.end = std::max(timeline.end, time + last_step);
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

void set_timeline(Plan& plan, const TimeSpan& timeline) {
  plan.meta["profilingStartTime"] = json::fixed_text(json::number_text(timeline.start));
  plan.meta["profilingEndTime"] = json::fixed_text(json::number_text(timeline.end));
}

}  // namespace profilt
