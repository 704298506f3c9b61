#pragma once

// The JSON that commands print.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace profilt {

using Json = nlohmann::ordered_json;

/// Null for 0, or an empty text.
template <typename Value>
Json or_null(const Value& value) {
  return value == Value() ? Json() : Json(value);
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json array_of(const auto& items, auto convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

/// One line that is safe to print. Numbers are `denoised`, and whole ones have no point.
[[nodiscard]] std::string json_line(Json value);

}  // namespace profilt
