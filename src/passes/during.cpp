#include "passes/during.h"

#include <algorithm>
#include <map>

#include "format/marker_spans.h"
#include "format/tables/events.h"
#include "passes/allocations.h"

namespace profilt {
namespace {

/// By their starts, and with each end raised to the latest so far.
std::vector<TimeSpan> matching_intervals(Markers markers, const Strings& strings,
                                         const std::vector<Pattern>& names) {
  std::map<Row, bool> by_name;
  const auto matches = [&](const Marker& marker) {
    const auto [name, fresh] = by_name.try_emplace(marker.name);
    if (fresh) name->second = marker.name < strings.size() && any_found_in(names, strings[marker.name]);
    return name->second;
  };
  std::vector<TimeSpan> spans;
  const auto collect = [&](const MarkerSpan& span) {
    if (span.is_marked && span.is_interval && span.time.start < span.time.end) spans.push_back(span.time);
    return true;
  };
  keep_markers(markers, collect, matches);
  std::ranges::sort(spans, {}, &TimeSpan::start);
  for (std::size_t i = 1; i < spans.size(); ++i) spans[i].end = std::max(spans[i].end, spans[i - 1].end);
  return spans;
}

}  // namespace

void keep_during(StackTables& tables, const Document& document, const std::vector<Pattern>& names) {
  for (Thread& thread : tables.threads) {
    const std::vector<TimeSpan> spans =
        matching_intervals(document.thread_alone(thread.numbers.front()).markers, tables.strings(), names);
    for (Table* events : thread.events()) {
      RowMask kept;
      for (const double time : times_of(*events)) {
        const auto later = std::ranges::upper_bound(spans, time, {}, &TimeSpan::start);
        kept.push_back(later != spans.begin() && time < std::prev(later)->end);
      }
      keep_with_releases(*events, std::move(kept));
    }
  }
}

}  // namespace profilt
