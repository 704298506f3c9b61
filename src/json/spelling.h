#pragma once

// Between values and their spelling in JSON.

#include <optional>
#include <string>
#include <string_view>

namespace profilt::json {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

bool is_utf8(std::string_view bytes);

/// The text of a valid string `literal`, quotes included. Valid until `literal` dies or this thread's next
/// call. Returns nothing if it holds a lone surrogate, which JSON allows and UTF-8 cannot express.
std::optional<std::string_view> unquote(std::string_view literal);

/// Likewise, but a lone surrogate becomes U+FFFD.
std::string unquote_lossy(std::string_view literal);

/// Appends `text` as a string literal. Bytes that are not UTF-8, as in some file names, become U+FFFD.
void append_quoted(std::string& out, std::string_view text);

std::string quoted(std::string_view text);

/// Appends the shortest text that reads back as `value`; null if it is not finite.
void append_number(std::string& out, double value);

}  // namespace profilt::json
