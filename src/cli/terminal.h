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

}  // namespace profilt::cli
