#pragma once

// Which rows of the input a table has now, and their cells as they are written there.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/tables/schema.h"
#include "json/outline.h"

namespace profilt {

using RowMask = std::vector<bool>;

/// One table of the input: an object of columns.
struct StoredTable {
  /// A missing one is empty. Throws DamagedProfile if its length cannot be right.
  explicit StoredTable(json::Value table);

  /// Whether it has an array for the column, even an empty one.
  [[nodiscard]] bool has(std::string_view key) const;

  [[nodiscard]] bool has_kept_rows() const {
    return kept.empty() || std::find(kept.begin(), kept.end(), true) != kept.end();
  }

  json::Value object;
  Row size = 0;
  RowMask kept;  ///< Empty if all rows are.
};

/// The kept rows of some stored tables, one after the other, and then perhaps rearranged.
class Rows {
 public:
  [[nodiscard]] Row size() const { return size_; }
  [[nodiscard]] const std::vector<StoredTable>& stored() const { return stored_; }

  /// For each row, which of the kept ones it is; kNone if it is new. Empty unless they were rearranged.
  [[nodiscard]] const std::vector<Row>& order() const { return order_; }

  /// Whether they are those of one stored table, as it has them.
  [[nodiscard]] bool untouched() const { return !touched_; }

  void add(StoredTable table);
  void append(Rows other);
  void keep(const RowMask& mask);
  void select(const std::vector<Row>& rows);
  void add_row(Row model);

 private:
  void list_order();

  std::vector<StoredTable> stored_;
  std::vector<Row> order_;
  Row kept_ = 0;
  Row size_ = 0;
  bool touched_ = false;
};

/// Reads one column of one stored table, dropped rows included.
class StoredCells {
 public:
  /// `spec` is null for an unknown column, which is called `key`.
  StoredCells(const StoredTable& table, const ColumnSpec* spec, std::string_view key);

  /// Valid until the next call. A missing or empty column reads as its fill. Throws DamagedProfile if it is
  /// short.
  std::string_view next();

  /// Reads all of them as `json::to_index` does.
  void read_indexes(std::span<Row> indexes);

  /// Reads all of them as `json::to_number` does.
  void read_numbers(std::span<double> numbers);

  /// Throws DamagedProfile if it is short.
  void check_length();

  /// "frameTable.func"
  [[nodiscard]] std::string name() const;

 private:
  [[nodiscard]] json::Elements* elements();
  [[nodiscard]] bool may_end_at(std::size_t row) const;
  [[noreturn]] void too_short(std::size_t count) const;

  const StoredTable* table_;
  const ColumnSpec* spec_;
  std::string key_;
  json::Value array_;                       // Exists only until it has ended.
  std::optional<json::Elements> elements_;  // Of its text, once that is needed.
  Row row_ = 0;
};

/// Reads one column of `rows`, which must outlive it. It holds nothing unless a row comes before an earlier
/// one.
class Cells {
 public:
  Cells(const Rows& rows, const ColumnSpec* spec, std::string_view key);

  /// Call it once for each row. Valid until the next call.
  std::string_view next();

  /// The stored table that the last cell came from, and its row there. Only for rows that are not rearranged.
  [[nodiscard]] std::size_t table() const { return table_; }
  [[nodiscard]] Row stored_row() const { return stored_row_ - 1; }

 private:
  std::string_view next_kept();

  const Rows& rows_;
  const ColumnSpec* spec_;
  std::string key_;
  std::optional<StoredCells> stored_;
  std::size_t table_ = 0;
  Row stored_row_ = 0;

  Row row_ = 0;
  Row taken_ = 0;
  std::string_view last_;
  bool ascending_;
  std::string held_;
  std::vector<std::size_t> held_ends_{0};
};

}  // namespace profilt
