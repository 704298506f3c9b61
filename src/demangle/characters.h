#pragma once

// Characters and small parsing steps that every language needs. Nothing here depends on the locale.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "text/utf8.h"

namespace profilt {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }
constexpr bool is_underscore(char c) { return c == '_'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// The ASCII letters and digits, and `others`, as a predicate that costs one load.
class AlnumOr {
 public:
  constexpr explicit AlnumOr(std::string_view others) {
    for (char c = '0'; c <= 'z'; ++c) members_[index(c)] = is_digit(c) || is_upper(c) || is_lower(c);
    for (const char c : others) members_[index(c)] = true;
  }
  constexpr bool operator()(char c) const { return members_[index(c)]; }

 private:
  static constexpr size_t index(char c) { return static_cast<unsigned char>(c); }
  std::array<bool, 256> members_{};
};

inline constexpr AlnumOr is_alnum("");
inline constexpr AlnumOr is_identifier_char("_");

/// The character at `index`, or NUL past the end.
constexpr char peek(std::string_view text, size_t index = 0) {
  return index < text.size() ? text[index] : '\0';
}

/// Removes `prefix` from `text`, if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool consume_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Removes the first `count` bytes of `text` and returns them.
constexpr std::string_view take(std::string_view& text, size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

template <typename Predicate>
constexpr size_t count_leading(std::string_view text, const Predicate& matches) {
  size_t count = 0;
  while (count < text.size() && matches(text[count])) ++count;
  return count;
}

template <typename Predicate>
constexpr std::string_view take_while(std::string_view& text, const Predicate& matches) {
  return take(text, count_leading(text, matches));
}

template <typename Predicate>
constexpr bool consists_of(std::string_view text, const Predicate& matches) {
  return !text.empty() && count_leading(text, matches) == text.size();
}

/// Whether `text` is `stem` and then a number.
constexpr bool is_numbered(std::string_view text, std::string_view stem) {
  return consume(text, stem) && consists_of(text, is_digit);
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// Unlike `find`, compiles to a few comparisons.
constexpr bool is_one_of(char c, std::string_view choices) {
  return std::any_of(choices.begin(), choices.end(), [c](char choice) { return c == choice; });
}

/// The value of the first `digits` (at most 8) characters, if all are lower-case hexadecimal.
constexpr std::optional<char32_t> parse_hex(std::string_view text, size_t digits) {
  if (text.size() < digits) return std::nullopt;
  char32_t value = 0;
  for (const char c : text.substr(0, digits)) {
    if (!is_hex_digit(c)) return std::nullopt;
    value = value * 16 + static_cast<char32_t>(is_digit(c) ? c - '0' : c - 'a' + 10);
  }
  return value;
}

}  // namespace profilt
