#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "format/tables/column_names.h"
#include "format/tables/rows.h"
#include "format/tables/schema.h"
#include "os/thread_budget.h"

namespace profilt {

/// How many rows each table has in the input, by TableId.
using Limits = std::array<Row, static_cast<std::size_t>(TableId::kNothing)>;

/// Indexes into a table, which may be renumbered in place. Set `changed` after that.
struct References {
  std::vector<Row>& rows;
  bool& changed;
};

/// A table of a profile, and the decisions that have been made about it.
///
/// A column is read when it is first asked for, by the name that the schema gives it, and checked then:
/// faults are thrown as DamagedProfile. One that this version lacks has no values, and changes to it are not
/// written. Columns that nobody asks for stay in the input, and are copied from there a row at a time.
class Table {
 public:
  struct Column {
    const ColumnSpec* spec = nullptr;  ///< Null if the table has no such column.
    std::vector<Row> indexes;
    std::vector<double> numbers;

    bool changed = false;

    [[nodiscard]] std::size_t size() const { return indexes.size() + numbers.size(); }
  };

  /// An empty one, which has every column of `version`.
  Table(TableId id, int version) : id_(id), version_(version), complete_(true) {}

  Table(TableId id, int version, StoredTable stored, const Limits& limits);

  [[nodiscard]] TableId id() const { return id_; }
  [[nodiscard]] Row size() const { return rows_.size(); }

  /// Each is a row of the column's target, or kNone. A stack's parent comes before it.
  const std::vector<Row>& indexes(IndexColumn name) { return load(name).indexes; }
  std::vector<Row>& edit_indexes(IndexColumn name) { return edit(name).indexes; }

  /// json::kNull where there is none.
  const std::vector<double>& numbers(NumberColumn name) { return load(name).numbers; }
  std::vector<double>& edit_numbers(NumberColumn name) { return edit(name).numbers; }

  /// Does both, at once if the table is long. Each may read a needed column that the other does not.
  void in_parallel(ThreadBudget& threads, const std::function<void()>& first,
                   const std::function<void()>& second);

  /// These leave references to this table as they are; see `renumber`.
  void keep(const RowMask& mask);
  void select(const std::vector<Row>& rows);

  /// Adds a copy of `model`, or else a row without values. Returns kNone if the table lacks needed columns.
  Row add_row(Row model = kNone);

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] json::Value object() const {
    return rows_.stored().empty() ? json::Value() : rows_.stored().front().object;
  }
  [[nodiscard]] const ColumnSpec* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  [[nodiscard]] Row limit(TableId target) const { return limits_[static_cast<std::size_t>(target)]; }

  /// The known columns that it has, and the keys of the others.
  [[nodiscard]] std::vector<const ColumnSpec*> known_columns() const;
  [[nodiscard]] std::vector<std::string_view> unknown_columns() const;

  /// From now on it acts as if it had none. They are still copied, and no longer match its rows.
  void forget_unknown_columns() { heeds_unknown_columns_ = false; }

  /// The column, if it is to be written from its values rather than from the input.
  [[nodiscard]] const Column* computed(const ColumnSpec& spec) const;

  /// Gives it a column that it may have lacked, with these values or with its fill, or takes one away.
  void put(NumberColumn name, std::vector<double> numbers);
  void put(IndexColumn name, std::vector<Row> indexes);
  void expect(std::string_view name);
  void remove(std::string_view name);

  /// Makes every cell null. Returns whether any was not.
  bool clear(std::string_view name);

  References references(std::string_view name);
  void add_references(TableId target, std::vector<References>& found);

  /// Reads every reference, and counts every other known column.
  void check();

  /// From now on it has the columns of `version`, spelled as they are there.
  void convert(int version);

  /// `other` is of the same version, and already refers to the same tables.
  void append(Table other);

  /// Likewise, for tables of which no column has been read.
  void append_unread(Table other) { rows_.append(std::move(other.rows_)); }

  /// Brings `flags` up to date with the columns that it speaks of.
  void settle_flags();

 private:
  Column& slot(std::string_view name);
  Column& load(std::string_view name);
  Column& edit(std::string_view name);
  [[nodiscard]] bool is_stored(const ColumnSpec& spec) const;

  TableId id_;
  int version_;
  bool complete_ = false;
  bool heeds_unknown_columns_ = true;
  Limits limits_{};
  Rows rows_;
  std::map<std::string_view, Column> columns_;
};

}  // namespace profilt
