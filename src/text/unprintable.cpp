#include "text/unprintable.h"

#include <fmt/format.h>

#include <algorithm>

#include "text/utf8.h"

namespace profilt::json {
namespace {

bool is_unprintable(char32_t code) {
  return is_control(code) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/// Copies `text`, but for each unprintable character calls `escape(bytes, code)`. So it does for each byte
/// that is not UTF-8, which has no code.
template <typename Escape>
void append_escaped(std::string_view text, std::string& out, Escape escape) {
  while (true) {
    const auto other =
        std::find_if_not(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
    out += std::string_view(text.begin(), other);
    if (other == text.end()) return;
    const std::string_view rest(other, text.end());
    text = rest;
    std::optional<char32_t> code = take_utf8(text);
    if (code && is_surrogate(*code)) code.reset();
    if (!code) text = rest.substr(1);
    const std::string_view bytes = rest.substr(0, rest.size() - text.size());
    if (code && !is_unprintable(*code)) {
      out += bytes;
    } else {
      escape(bytes, code);
    }
  }
}

}  // namespace

std::size_t unprintable_size(std::string_view text) {
  std::string_view rest = text;
  const std::optional<char32_t> code = take_utf8(rest);
  return code && is_unprintable(*code) ? text.size() - rest.size() : 0;
}

void append_printable(std::string_view text, std::string& out) {
  append_escaped(text, out, [&](std::string_view bytes, std::optional<char32_t> /*code*/) {
    for (const char byte : bytes) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  });
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(text, out);
  return out;
}

std::string printable_json(std::string_view json) {
  std::string out;
  append_escaped(json, out, [&](std::string_view bytes, std::optional<char32_t> code) {
    // In JSON, a C0 control is spacing.
    out += code >= U' ' ? fmt::format("\\u{:04x}", static_cast<unsigned>(*code)) : std::string(bytes);
  });
  return out;
}

}  // namespace profilt::json
