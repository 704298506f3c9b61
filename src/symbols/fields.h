#pragma once

// Optional members of the JSON that samply writes. One of the wrong type throws simdjson_error.

#include <simdjson.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace profilt {

template <typename T>
std::optional<T> optional_field(simdjson::dom::object object, std::string_view key) {
  simdjson::dom::element value;
  if (object[key].get(value) != simdjson::SUCCESS || value.is_null()) return std::nullopt;
  return value.get<T>().value();
}

inline std::uint32_t to_32_bits(std::uint64_t value) {
  if (value > UINT32_MAX) throw simdjson::simdjson_error(simdjson::NUMBER_OUT_OF_RANGE);
  return static_cast<std::uint32_t>(value);
}

}  // namespace profilt
