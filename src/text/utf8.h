#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace profilt {

constexpr bool is_utf8_continuation(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }
constexpr bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }
constexpr bool is_scalar_value(char32_t code) { return code <= 0x10ffff && !is_surrogate(code); }
constexpr bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

/// Writes at most four bytes and returns their end. A surrogate is written like any other code.
char* write_utf8(char32_t code, char* out);
void append_utf8(char32_t code, std::string& out);

/// Removes the first character of `text`, unless it is malformed. Surrogates are let through, since the JVM's
/// names have them. The C library's decoder would refuse those, and needs a locale that may not be installed.
std::optional<char32_t> take_utf8(std::string_view& text);

/// How many columns of a terminal a character takes, whatever the user's locale.
std::size_t width_on_terminal(char32_t code);

}  // namespace profilt
