#pragma once

// Between values and their spelling in JSON.

#include <bit>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace profilt::json {

inline constexpr double kNull = std::numeric_limits<double>::quiet_NaN();

/// Longer strings are cut short when they are read. No name is that long.
inline constexpr std::size_t kMaxString = 64 << 10;
inline constexpr std::size_t kMaxLiteral = kMaxString + 2;  ///< With its quotes.

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// How many bytes of UTF-8 `lead` announces; 1 for any byte that leads nothing.
inline std::size_t character_size(char lead) {
  const int ones = std::countl_one(static_cast<unsigned char>(lead));
  return ones >= 2 && ones <= 4 ? static_cast<std::size_t>(ones) : 1;
}

bool is_utf8(std::string_view bytes);

/// The text of a valid string `literal`, quotes included. Valid until `literal` dies or this thread's next
/// call. Returns nothing if it holds a lone surrogate, which JSON allows and UTF-8 cannot express.
std::optional<std::string_view> unquote(std::string_view literal);

/// Likewise, but a lone surrogate becomes U+FFFD.
std::string unquote_lossy(std::string_view literal);

/// Likewise for any JSON: empty unless it is a string.
inline std::string string_in(std::string_view json) {
  return json.starts_with('"') ? unquote_lossy(json) : "";
}

/// Appends `text` as a string literal. Bytes that are not UTF-8, as in some file names, become U+FFFD.
void append_quoted(std::string& out, std::string_view text);

std::string quoted(std::string_view text);

/// The value of any JSON: booleans are 0 and 1, a number out of range is infinite, and all else is kNull.
double to_number(std::string_view json);

/// Appends the shortest text that reads back as `value`; null if it is not finite.
void append_number(std::string& out, double value);

std::string number_text(double value);

}  // namespace profilt::json
