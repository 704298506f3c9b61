#pragma once

// Checked access to a profile's tables. Every fault is thrown as BadInput, naming the column and the row.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "json/extract.h"
#include "stream/bad_input.h"

namespace profilt {

using Row = std::uint32_t;

/// For lines and flags: 0 unless the value fits.
inline std::uint32_t whole_or_zero(double value) {
  return value >= 0 && value <= UINT32_MAX ? static_cast<std::uint32_t>(value) : 0;
}

/// A view of one column. One that is missing reads as null throughout.
class Column {
 public:
  [[nodiscard]] bool exists() const { return numbers_ != nullptr; }

  /// json::kNull for null.
  [[nodiscard]] double operator[](Row row) const {
    if (numbers_ == nullptr) return json::kNull;
    if (!position_) return row < numbers_->values.size() ? numbers_->values[row] : json::kNull;
    const std::size_t at = (row == 0 ? 0 : numbers_->row_ends[row - 1]) + *position_;
    return at < numbers_->row_ends[row] ? numbers_->values[at] : json::kNull;
  }

  /// The value as an index into something with `limit` rows.
  [[nodiscard]] Row index(Row row, std::size_t limit) const {
    const double value = (*this)[row];
    if (!(value >= 0 && value < static_cast<double>(limit)) || value != static_cast<Row>(value))
      out_of_range(row, limit);
    return static_cast<Row>(value);
  }

  /// Likewise, but null and -1 mean none.
  [[nodiscard]] std::optional<Row> optional_index(Row row, std::size_t limit) const {
    const double value = (*this)[row];
    return std::isnan(value) || value == -1 ? std::nullopt : std::optional(index(row, limit));
  }

  [[nodiscard]] std::uint32_t or_zero(Row row) const { return whole_or_zero((*this)[row]); }

 private:
  friend class Table;

  [[noreturn]] void out_of_range(Row row, std::size_t limit) const;

  std::string name_;
  const json::Numbers* numbers_ = nullptr;
  std::optional<std::size_t> position_;  // Within a row, if the table is stored by rows.
};

/// A view of a table stored by columns, or by rows with a schema as in Gecko profiles. A missing one is
/// empty.
class Table {
 public:
  Table(const json::Node& owner, std::string_view name);

  [[nodiscard]] const json::Node& node() const { return *node_; }
  [[nodiscard]] Row size() const { return size_; }

  /// The column may be missing or null, but not short.
  [[nodiscard]] Column column(std::string_view name) const;

  /// For a column whose last values a writer may leave out.
  [[nodiscard]] Column sparse_column(std::string_view name) const;

 private:
  std::string name_;
  const json::Node* node_;
  Row size_ = 0;
};

/// The JSON is sound, but the tables make no sense.
class DamagedProfile : public BadInput {
 public:
  using BadInput::BadInput;
};

[[noreturn]] void damaged_profile(const std::string& cause);

}  // namespace profilt
