#pragma once

// Small objects and tables as JSON text. A conversion moves most values without reading them.

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/tables/schema.h"
#include "json/compose.h"

namespace profilt {

/// The JSON of one value.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of values.
  Cell(std::string_view text) : json(text) {}
  Cell(std::string text) : json(std::move(text)) {}
  Cell(const char* text) : json(text) {}
  Cell(double number);  ///< NaN is null.
  Cell(Row row);        ///< So is kNone.
  // NOLINTEND(google-explicit-constructor)

  std::string json;
};

/// An object whose members can be changed. Any other JSON counts as an empty one.
class Members {
 public:
  explicit Members(std::string_view json = {});

  /// The JSON of a member, or "". Valid until the next change.
  [[nodiscard]] std::string_view operator[](std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return !(*this)[key].empty(); }
  [[nodiscard]] double number(std::string_view key) const;     ///< NaN unless it is one.
  [[nodiscard]] std::string text(std::string_view key) const;  ///< Empty unless it is a string.

  void set(std::string_view key, const Cell& value);
  void set_if_missing(std::string_view key, Cell value);
  void erase(std::initializer_list<std::string_view> keys);
  void rename(std::string_view from, std::string_view to);

  /// Adds `ms` to those of the members that are numbers.
  void shift(std::initializer_list<std::string_view> keys, double ms);

  [[nodiscard]] const auto& all() const { return members_; }
  [[nodiscard]] std::string json() const;

 private:
  std::vector<std::pair<std::string, std::string>> members_;
};

/// None unless `json` is an array.
std::vector<std::string> elements_of(std::string_view json);
std::string array_text(const std::vector<std::string>& elements);

double shifted(double time, double ms);

/// The names of what a conversion could not carry over.
using LeftOut = std::set<std::string>;

/// Reads a table a row at a time, whether it is stored as columns or, as Gecko does, as a schema and rows.
/// A missing table is empty. Throws DamagedProfile.
class RowReader {
 public:
  /// At the end, each column that had values and was never asked for is added to `left_out`.
  RowReader(json::Value table, LeftOut& left_out);

  bool next();

  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool has(std::string_view key) const;

  /// The JSON of a cell, valid until the next row. A missing one is null.
  std::string_view operator[](std::string_view key);
  double number(std::string_view key);

  /// Each is below `limit`. Only the second may be kNone.
  Row index(std::string_view key, std::size_t limit);
  Row optional_index(std::string_view key, std::size_t limit);

 private:
  struct Column {
    std::string key;
    Row position = 0;                          // In a row.
    std::optional<json::Elements> cells = {};  // If it is stored by itself.
    std::string_view cell = {};
    bool has_values = false;
    bool was_asked_for = false;
  };

  bool next_stored_row();
  bool next_of_each_column();

  std::string name_;
  LeftOut& left_out_;
  std::vector<Column> columns_;
  std::optional<json::Elements> rows_;
  std::vector<json::Child> cells_;
  std::optional<double> length_;
  std::uint64_t count_ = 0;
};

/// Collects the rows of a table, and prints its columns.
class ColumnWriter {
 public:
  explicit ColumnWriter(const std::vector<std::string>& keys);

  /// A cell for each key.
  void add_row(std::initializer_list<Cell> cells) { add_row(std::span(cells)); }
  void add_row(std::span<const Cell> cells);

  /// Drops those of these columns that hold nothing but null.
  void drop_if_null(std::initializer_list<std::string_view> keys);

  /// For a member that is no column. A column of that name wins.
  void set(std::string_view key, const Cell& value) { others_.set(key, value); }

  [[nodiscard]] Row size() const { return size_; }

  /// Can be called for once.
  [[nodiscard]] json::LazyText print() &&;

 private:
  struct Column {
    std::string key;
    std::string cells = {};
    bool has_values = false;
  };

  std::vector<Column> columns_;
  Members others_;
  Row size_ = 0;
};

/// The columns `keys`, with what `cell_of` gives for each of the rows.
ColumnWriter copy_rows(RowReader& rows, const std::vector<std::string>& keys,
                       const std::function<Cell(std::string_view key)>& cell_of);

}  // namespace profilt
