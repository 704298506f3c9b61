#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "stream/spool.h"

namespace profilt::json {

/// Parses arrays of indexes as they stream past, and spools them, so that their text need not be inflated
/// again. A stack table then takes about two bytes a row, since its parents count up and its categories
/// repeat. This only saves time: an array that holds anything but plain indexes and nulls, or finds no room,
/// is simply not kept.
class IndexStore {
 public:
  /// Where one array lies in the spool.
  struct Array {
    const Spool* spool;
    std::uint64_t begin;
    std::uint64_t end;
    std::uint64_t count;

    /// Fills at most `count` indexes as `to_index` would.
    void read(std::span<std::uint32_t> indexes) const;

    /// As it was written, but for spacing.
    [[nodiscard]] SourcePtr print() const;
  };

  /// The array at `offset` of a text starts, and `add` gets its valid JSON in pieces.
  void begin(std::uint64_t offset);
  void add(std::string_view json);

  [[nodiscard]] std::optional<Array> find(std::uint64_t offset) const;

 private:
  bool add_elements(std::string_view array);

  Spool spool_;
  std::map<std::uint64_t, Array> arrays_;
  std::optional<std::pair<std::uint64_t, Array>> open_;
  std::string text_;  // Of that array, without the elements that have been added.
};

}  // namespace profilt::json
