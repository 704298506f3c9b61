#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace profilt {

inline constexpr std::string_view kBlanks = " \t\f";

/// Splits at LF, CRLF and CR, as compilers do, after dropping a UTF-8 byte-order mark.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);

/// `bytes`, with U+FFFD in place of whatever is not UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

/// For formats that have no escapes: a space for each character that is not safe to print.
[[nodiscard]] std::string on_one_line(std::string_view text);

/// `text` without the blanks around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// A source's path without `./` or `dir/..`. A URL stays as it is.
[[nodiscard]] std::string normal_path(std::string_view path);

}  // namespace profilt
