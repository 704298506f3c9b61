#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "format/tables/markers.h"

namespace profilt {

/// In milliseconds since the profile's start.
struct TimeSpan {
  double start = 0;
  double end = 0;
};

/// The types of payload whose rows the viewer pairs by an id.
inline constexpr std::string_view kRequestType = "Network";
inline constexpr std::string_view kScreenshotType = "CompositorScreenshot";
inline constexpr std::string_view kMessageType = "IPC";

/// What the viewer shows as one marker. It may take two rows, which must stay or go together.
struct MarkerSpan {
  TimeSpan time;  ///< Infinite on a side whose row is missing.
  bool is_interval = false;
  bool is_marked = false;  ///< Whether either row is.
  bool has_image = false;
  std::optional<double> message;  ///< The number that it shares with rows of other threads.
};

/// Keeps the markers for which `keeps` is true. It is asked once about each, not quite in their order.
void keep_markers(Markers& markers, const std::function<bool(const MarkerSpan&)>& keeps,
                  const std::function<bool(const Marker&)>& marks = nullptr);

/// Removes and returns the rows that close an interval which began before the recording.
Markers take_unopened(Markers& markers);

/// What the rows of one message between processes have in common. `pid` is that of the process that has the
/// row.
std::size_t message_of(const Marker& marker, const std::string& pid);

/// Of a message's payload: the pid of the process at its other end.
std::string other_process_of(std::span<const json::Child> payload);

/// Its sender and its receiver, the same at both ends. `pid` is that of the process that has the payload.
std::string channel_of(std::span<const json::Child> payload, const std::string& pid);

}  // namespace profilt
