#pragma once

// The layouts of processed profiles. They are told apart by which tables and columns exist, not by the
// version number, so a newer version that keeps them is read too.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/table.h"
#include "json/extract.h"

namespace profilt {

/// One set of stack, frame and function tables, with all that refers to it.
struct Scope {
  const json::Node& tables;   ///< A thread up to version 59, then `shared`.
  const json::Node& strings;  ///< The thread's up to version 55, then the shared one.
  const json::Node& shared;
  std::vector<const json::Node*> threads;

  [[nodiscard]] bool shares_tables() const { return &tables == &shared; }
  [[nodiscard]] bool shares_strings() const { return &strings == &shared["stringArray"]; }
};

/// Chooses among the members of threads and of `shared`, given paths such as "/frameTable/func".
using ChooseInScope = std::function<json::Take(std::string_view path, json::Kind kind)>;

/// Reads a profile and calls `visit` for each scope; at once for a thread that holds all its own tables,
/// which is then forgotten. Returns what is left, with `libs` and `meta.symbolicated`.
json::Node for_each_scope(Source& source, const ChooseInScope& choose,
                          const std::function<void(const Scope&)>& visit);

/// For a ChooseInScope: takes `columns`, such as "/frameTable/func" or "/frameTable/*", and their tables'
/// lengths.
json::Take take_columns(std::string_view path, json::Kind kind,
                        std::initializer_list<std::string_view> columns);

/// From version 71, and 75 for functions, a flag says whether a value is present, since absent ones are 0.
namespace frame_flag {
inline constexpr std::uint32_t kInlined = 1, kAddress = 2, kNativeSymbol = 8, kLine = 16;
}
namespace func_flag {
inline constexpr std::uint32_t kResource = 4, kSource = 8;
}

/// A column whose values may be absent, whether the layout says so with null or with a flag.
class OptionalColumn {
 public:
  OptionalColumn(const Table& table, std::string_view name, std::uint32_t flag)
      : values_(table.column(name)), flags_(table.column("flags")), flag_(flag) {}

  [[nodiscard]] bool exists() const { return values_.exists(); }
  [[nodiscard]] double operator[](Row row) const { return flagged(row) ? values_[row] : json::kNull; }
  [[nodiscard]] std::uint32_t or_zero(Row row) const { return flagged(row) ? values_.or_zero(row) : 0; }
  [[nodiscard]] std::optional<Row> index(Row row, std::size_t limit) const {
    return flagged(row) ? values_.optional_index(row, limit) : std::nullopt;
  }

 private:
  [[nodiscard]] bool flagged(Row row) const { return !flags_.exists() || (flags_.or_zero(row) & flag_) != 0; }

  Column values_;
  Column flags_;
  std::uint32_t flag_;
};

/// The parents in a stack table: `prefix`, or from version 66 `prefixOffset`.
class Parents {
 public:
  explicit Parents(const Table& stacks);

  static constexpr Row kRoot = UINT32_MAX;

  /// kRoot, or else below `row`, so there is no cycle.
  [[nodiscard]] Row of(Row row) const {
    if (offset_.exists()) {
      const Row offset = offset_.index(row, std::size_t{row} + 1);
      return offset == 0 ? kRoot : row - offset;
    }
    const double parent = prefix_[row];
    if (parent >= row) out_of_order(row);
    return std::isnan(parent) || parent == -1 ? kRoot : prefix_.index(row, row);
  }

 private:
  [[noreturn]] static void out_of_order(Row row);
  Column prefix_;
  Column offset_;
};

}  // namespace profilt
