#include "passes/drop_markers.h"

#include <map>

#include "format/marker_spans.h"

namespace profilt {

void drop_all_markers(StackTables& tables) {
  for (Thread& thread : tables.threads) thread.markers.keep(RowMask(thread.markers.size(), false));
}

void drop_matching_markers(StackTables& tables, const std::vector<Pattern>& patterns) {
  std::map<Row, bool> by_name;
  std::map<std::string, bool, std::less<>> by_type{{"", false}};
  const auto matches = [&](const Marker& marker) {
    const auto [name, fresh] = by_name.try_emplace(marker.name);
    if (fresh) name->second = any_found_in(patterns, tables.strings()[marker.name]);
    auto type = by_type.find(marker.type);
    if (type == by_type.end()) type = by_type.emplace(marker.type, any_found_in(patterns, marker.type)).first;
    return name->second || type->second;
  };
  for (Thread& thread : tables.threads)
    keep_markers(
        thread.markers, [](const MarkerSpan& span) { return !span.is_marked; }, matches);
}

void drop_short_markers(StackTables& tables, double ms) {
  constexpr double kNoise = 1e-7;  // Of a difference between two times.
  for (Thread& thread : tables.threads) {
    keep_markers(thread.markers, [&](const MarkerSpan& span) {
      return !span.is_interval || !(span.time.end - span.time.start < ms - kNoise);
    });
  }
}

}  // namespace profilt
