#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/table.h"
#include "json/patch.h"

namespace profilt {

/// Changes a table that was read with all its columns, unknown ones included, so that they keep one length.
/// A column that only gains rows keeps its bytes.
class TableEditor {
 public:
  explicit TableEditor(const Table& table);

  [[nodiscard]] bool has(std::string_view column) const { return columns_.contains(column); }

  /// The new row is a copy of `model`, or else null throughout.
  Row add_row(std::optional<Row> model = std::nullopt);

  /// Makes the table a copy of these rows.
  void select(const std::vector<Row>& rows);

  /// The column must exist, and `values` have an element for each row.
  void replace(std::string_view column, json::Values values);

  /// Does nothing if the layout has no such column.
  void set(std::string_view column, Row row, double value);

  /// For a value that may be absent: writes null, or sets or clears `flag`, as the layout has it.
  void set_optional(std::string_view column, Row row, std::optional<double> value, std::uint32_t flag);

  void set_flag(Row row, std::uint32_t flag, bool on);

  void write(json::Edits& edits) const;

 private:
  struct Cells {
    std::uint64_t begin;
    std::uint64_t end;
    bool boolean;
    json::Values values;
    bool changed = false;  // In a row that it had before.
  };

  json::Edit length_;
  Row old_size_;
  Row size_;
  std::map<std::string, Cells, std::less<>> columns_;
};

/// An edit that adds `elements`, separated by commas, to the array that ends at `end`.
json::Edit append_to(std::uint64_t end, bool empty, const std::string& elements);

}  // namespace profilt
