#include "text/unprintable.h"

#include <fmt/format.h>

#include <algorithm>

#include "json/spelling.h"
#include "text/utf8.h"

namespace profilt::json {
namespace {

bool is_unprintable(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

bool is_plain(char c) { return c >= ' ' && c <= '~'; }

/// Empty unless `text` starts with valid UTF-8.
std::string_view first_character(std::string_view text) {
  const std::string_view character = text.substr(0, text.empty() ? 0 : character_size(text.front()));
  return is_utf8(character) ? character : "";
}

char32_t code_of(std::string_view character) { return take_utf8(character).value_or(0); }

/// Copies plain ASCII. `append(rest)` deals with the start of anything else, and returns its size.
template <typename Append>
void append_escaped(std::string_view text, std::string& out, Append append) {
  while (true) {
    const auto plain = static_cast<std::size_t>(
        std::find_if_not(text.begin(), text.end(), [](char c) { return is_plain(c); }) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    text.remove_prefix(append(text));
  }
}

}  // namespace

std::size_t unprintable_size(std::string_view text) {
  const std::string_view character = first_character(text);
  return !character.empty() && is_unprintable(code_of(character)) ? character.size() : 0;
}

void append_printable(std::string_view text, std::string& out) {
  append_escaped(text, out, [&](std::string_view rest) -> std::size_t {
    const std::string_view character = first_character(rest);
    if (character.empty() || is_unprintable(code_of(character))) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(rest.front()));
      return 1;  // The bytes that follow are invalid without it.
    }
    out += character;
    return character.size();
  });
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(text, out);
  return out;
}

std::string printable_json(std::string_view json) {
  std::string out;
  append_escaped(json, out, [&](std::string_view rest) -> std::size_t {
    const std::size_t size = unprintable_size(rest);
    if (size == 0 || static_cast<unsigned char>(rest.front()) < ' ') {  // In JSON, a C0 control is spacing.
      out += rest.front();
      return 1;
    }
    out += fmt::format("\\u{:04x}", static_cast<unsigned>(code_of(rest.substr(0, size))));
    return size;
  });
  return out;
}

}  // namespace profilt::json
