#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace profilt::cli {

/// `text` with control characters and invalid UTF-8 shown as \xNN, so that it cannot command a terminal.
std::string printable(std::string_view text);

/// Writes data to stdout, unbuffered. Throws Error if that fails.
void print(std::string_view bytes);

/// Writes one printable line to stderr.
void say(std::string_view line);

/// Likewise, after "profilt: ".
void complain(std::string_view line);

/// The columns of the terminal at `descriptor`, or 0 if it is none.
std::size_t terminal_width(int descriptor);

}  // namespace profilt::cli
