#pragma once

// The characters that must not reach a terminal, since they command it, break a line or reorder one: C0 and
// C1 controls, DEL, the bidirectional controls, and the line and paragraph separators.

#include <cstddef>
#include <string>
#include <string_view>

namespace profilt::json {

/// The size of such a character at the start of `text`, or 0.
std::size_t unprintable_size(std::string_view text);

/// `text` with each byte of such characters, and of invalid UTF-8, shown as \xNN.
std::string printable(std::string_view text);
void append_printable(std::string_view text, std::string& out);

/// The same JSON, with such characters in its strings written as \uXXXX.
std::string printable_json(std::string_view json);

}  // namespace profilt::json
