#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace profilt {

/// Writes at most four bytes and returns their end. A surrogate is written like any other code.
char* write_utf8(char32_t code, char* out);
void append_utf8(char32_t code, std::string& out);

/// Removes the first character of `text`, unless it is malformed. Surrogates are let through.
std::optional<char32_t> take_utf8(std::string_view& text);

}  // namespace profilt
