// What importers have in common.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/elements.h"
#include "json/outline.h"
#include "stream/spool.h"

namespace profilt {

struct Imported {
  Spool json;
  std::string left_out = {};  ///< A line for the user, if the profile lacks something that its source has.
};

/// Splits as `split_lines` does, holding a megabyte at a time.
void for_each_line(Source& text, const std::function<void(std::string_view)>& take);

/// How many milliseconds one of `unit` is, such as "nanoseconds" or "ns". 0 unless it is a unit of time.
[[nodiscard]] double milliseconds_in(std::string_view unit);

/// Checks all of `text`, and outlines the children of the containers at `pointers`.
class CheckedJson {
 public:
  /// With `may_stay_open`, a top-level array need not be closed. Throws BadInput.
  CheckedJson(const Seekable& text, std::vector<std::string_view> pointers, bool may_stay_open = false);

  [[nodiscard]] json::Value root() const { return outline_.root(); }

 private:
  json::Outline outline_;
};

/// Calls `take` with each element of an array that has been checked. What it throws gains "`name`[INDEX]".
/// Throws BadInput if `array` is something else.
void for_each_element(json::Value array, std::string_view name,
                      const std::function<void(std::string_view)>& take);

/// The members of an object that has been checked, and must outlive this. Any other value has none.
class JsonObject {
 public:
  explicit JsonObject(std::string_view json) { json::split(json, children_); }

  /// As it is written; "" if it is missing or null.
  [[nodiscard]] std::string_view operator[](std::string_view key) const;

  /// A string's text, or a number as it is written. Otherwise empty.
  [[nodiscard]] std::string text(std::string_view key) const;

  /// Throws BadInput if it is missing and there is no `fallback`.
  [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const;

 private:
  std::vector<json::Child> children_;
};

/// Throws BadInput, naming `what`, unless `json` is a number that can be summed.
[[nodiscard]] double number_in(std::string_view json, std::string_view what);

/// 0 unless `number` can be a line or a column that counts from 1.
[[nodiscard]] inline std::uint32_t as_line(double number) {
  return number >= 1 && number <= INT32_MAX ? static_cast<std::uint32_t>(number) : 0;
}

}  // namespace profilt
