#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace profilt {

using Escapes = std::initializer_list<std::pair<char, std::string_view>>;

/// `text`, with the escape in place of each character that has one.
[[nodiscard]] std::string escaped(std::string_view text, Escapes escapes);

/// `text`, safe in an element or a double-quoted attribute.
[[nodiscard]] std::string escape_html(std::string_view text);

/// Replaces each `{{name}}` in `page`. Values are HTML already, and are not searched for names in turn.
[[nodiscard]] std::string fill(std::string_view page,
                               std::initializer_list<std::pair<std::string_view, std::string_view>> values);

}  // namespace profilt
