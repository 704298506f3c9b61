#pragma once

// What each version of the processed format holds. Loading, renumbering, compacting, converting and writing
// are all written once, over these tables.

#include <cstdint>
#include <span>
#include <string_view>

#include "json/elements.h"

namespace profilt {

using Row = std::uint32_t;
inline constexpr Row kNone = json::kNoIndex;

/// From this version on, addresses are relative to a library in one list.
inline constexpr int kOldestEditable = 41;
inline constexpr int kNewestKnown = 75;

/// A table refers only to itself and to later ones.
enum class TableId : std::uint8_t {
  kCounterSamples,
  kSamples,
  kJsAllocations,
  kNativeAllocations,
  kJsTracer,
  kMarkers,
  kUnknown,
  kStacks,
  kFrames,
  kFuncs,
  kNatives,
  kResources,
  kSourceLocations,
  kSources,
  kStrings,
  kLibs,
  kCategories,
  kNothing,
};

/// How a column says that a row has no value.
enum class Absent : std::uint8_t {
  kNever,
  kNull,
  kNullOrOmitted,  ///< The last values may also be left out.
  kMinusOne,
  kZero,
  kZeroOffset,  ///< And the others count back from their own row.
  kFlag,        ///< A bit in `flags` is clear, and 0 is stored.
  kOnlyFlag,    ///< There is no column: the bit is the value.
};

/// In place of the versions of a column that profilt adds where it needs one, whatever the version.
inline constexpr int kOurs = -2;

struct ColumnSpec {
  TableId table;
  std::string_view name;  ///< The same in every version.
  int first;
  int last;
  TableId target = TableId::kNothing;
  Absent absent = Absent::kNull;
  std::uint32_t flag = 0;
  std::string_view fill = "null";  ///< For a row that has no value of its own.
  std::string_view other_key = {};

  [[nodiscard]] std::string_view key() const { return other_key.empty() ? name : other_key; }
  [[nodiscard]] bool is_in(int version) const { return first <= version && version <= last; }
  [[nodiscard]] bool is_reference() const { return target != TableId::kNothing; }

  /// Whether a table with rows makes no sense without it.
  [[nodiscard]] bool is_needed() const { return absent == Absent::kNever || target == TableId::kStacks; }
};

std::string_view key_of(TableId table);

/// A column has a row for each of its spellings, the oldest first.
std::span<const ColumnSpec> columns_of(TableId table);

}  // namespace profilt
