#pragma once

// What one line of `perf script` says.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace profilt::perf {

inline constexpr std::string_view kUnknown = "[unknown]";

/// Each text is empty if the line lacks it.
struct SampleLine {
  std::string_view comm;
  std::string_view pid;
  std::string_view tid;
  double time_ms = -1;
  double period = 0;
  std::string_view event;
  std::string_view frame;
};

struct ScriptFrame {
  std::string address;
  std::string name;
  std::string lib;
  bool is_inlined = false;
  std::string file = {};
  std::uint32_t line = 0;
};

bool is_comment(std::string_view line);
bool is_frame_line(std::string_view line);
SampleLine parse_sample(std::string_view line);
std::optional<ScriptFrame> parse_frame(std::string_view text);

/// Whether `text` is "  FILE:LINE" or "  LIBRARY[ADDRESS]", which `-F +srcline` puts below a frame.
bool read_source_line(std::string_view text, ScriptFrame& frame);

/// Of an event that measures time, in a comment that `--header` adds. Otherwise 0.
double frequency_in(std::string_view comment);

bool is_clock(std::string_view event);
bool measures_time(std::string_view event);

/// Whether enough of the first lines have frames. With `in_samples`, only those after a time or an event
/// count.
bool has_frames(std::string_view head, bool in_samples);

}  // namespace profilt::perf
