#pragma once

#include <functional>

#include "format/tables/markers.h"

namespace profilt {

/// In milliseconds since the profile's start.
struct TimeSpan {
  double start = 0;
  double end = 0;
};

/// What the viewer shows as one marker. It may take two rows, which must stay or go together.
struct MarkerSpan {
  TimeSpan time;  ///< Infinite on a side whose row is missing.
  bool is_interval = false;
  bool is_marked = false;  ///< Whether either row is.
};

/// Keeps the markers for which `keeps` is true. It is asked once about each, not quite in their order.
void keep_markers(Markers& markers, const std::function<bool(const MarkerSpan&)>& keeps,
                  const std::function<bool(const Marker&)>& marks = nullptr);

}  // namespace profilt
