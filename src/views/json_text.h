#pragma once

// The JSON that commands print.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace profilt {

/// The items and values are JSON already.
[[nodiscard]] std::string json_array(const std::vector<std::string>& items);
[[nodiscard]] std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members);

/// Null if `text` is empty.
[[nodiscard]] std::string text_or_null(const std::string& text);

}  // namespace profilt
