#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "text/unprintable.h"

namespace profilt::cli {

using json::printable;

/// Writes data to stdout, unbuffered. Throws Error if that fails.
void print(std::string_view bytes);

/// Set by -q.
inline bool quiet = false;

/// Writes one printable line of progress, or a note, to stderr, unless `quiet` is set.
void say(std::string_view line);

/// Likewise, for what even -q must not hide.
void warn(std::string_view line);

/// Likewise, after "profilt: ".
void complain(std::string_view line);

/// The columns of the terminal at `descriptor`, or 0 if it is none.
std::size_t terminal_width(int descriptor);

/// What output may look like. In a pipe it is laid out for 80 columns, and has no colour.
struct Screen {
  /// Heeds NO_COLOR, TERM and the locale.
  static Screen of(int descriptor);

  /// `text` must be printable.
  [[nodiscard]] std::string bold(const std::string& text) const { return styled("1", text); }
  [[nodiscard]] std::string coloured(const std::string& text) const { return styled("33", text); }
  [[nodiscard]] std::string styled(std::string_view code, const std::string& text) const;

  std::size_t columns = 80;  ///< At least 50.
  bool is_terminal = false;
  bool has_colour = false;
  bool has_blocks = true;
};

}  // namespace profilt::cli
