#pragma once

// Lists in `meta` that are small enough to be changed as a tree.

#include <nlohmann/json.hpp>

#include "format/tables/damage.h"
#include "json/compose.h"

namespace profilt {

using SmallJson = nlohmann::ordered_json;

/// Returns `work()`, and throws DamagedProfile, naming `what`, if the JSON is not of the expected shape.
template <typename Work>
auto with_small_json(std::string_view what, Work work) {
  try {
    return work();
  } catch (const nlohmann::json::exception& error) {
    throw DamagedProfile(std::string(what) + " cannot be read (" + error.what() + ')');
  }
}

/// Empty unless `value` is an array.
inline SmallJson small_list(json::Value value) {
  if (!value.is(json::Kind::kArray)) return SmallJson::array();
  return with_small_json(value.key(), [&] { return SmallJson::parse(value.json()); });
}

}  // namespace profilt
