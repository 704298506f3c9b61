#include "format/tables/table.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "format/tables/columns.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// The oldest spelling of a column. Its name lives as long as the program.
const ColumnSpec& first_spelling(TableId table, std::string_view name) {
  for (const ColumnSpec& spec : columns_of(table)) {
    if (spec.name == name) return spec;
  }
  throw std::logic_error("the schema has no column " + std::string(name));
}

}  // namespace

Table::Table(TableId id, int version, StoredTable stored, const Limits& limits)
    : id_(id), version_(version), limits_(limits) {
  if (stored.object.is(json::Kind::kObject)) rows_.add(std::move(stored));
}

bool Table::is_stored(const ColumnSpec& spec) const {
  return std::any_of(rows_.stored().begin(), rows_.stored().end(), [&](const StoredTable& table) {
    return (spec.flag == 0 || table.has(column::kFlags)) &&
           (spec.absent == Absent::kOnlyFlag || table.has(spec.key()));
  });
}

// The version's own spelling is preferred. Failing that, structure decides, so a newer version is read too.
const ColumnSpec* Table::find(std::string_view name) const {
  if (const auto loaded = columns_.find(name); loaded != columns_.end()) return loaded->second.spec;
  const ColumnSpec* found = nullptr;
  for (const ColumnSpec& spec : columns_of(id_)) {
    if (spec.name != name) continue;
    if (spec.is_in(version_) && (complete_ || is_stored(spec))) return &spec;
    if (!complete_ && is_stored(spec)) found = &spec;
  }
  return found;
}

std::vector<const ColumnSpec*> Table::known_columns() const {
  std::vector<const ColumnSpec*> known;
  for (const ColumnSpec& spec : columns_of(id_)) {
    if (find(spec.name) == &spec) known.push_back(&spec);
  }
  return known;
}

std::vector<std::string_view> Table::unknown_columns() const {
  std::vector<std::string_view> keys;
  if (!heeds_unknown_columns_) return keys;
  const std::span<const ColumnSpec> specs = columns_of(id_);
  for (const StoredTable& table : rows_.stored()) {
    for (const json::Value column : table.object.children()) {
      const auto is_this = [&](const ColumnSpec& spec) { return spec.key() == column.key(); };
      if (column.is(json::Kind::kArray) && std::none_of(specs.begin(), specs.end(), is_this))
        keys.push_back(column.key());
    }
  }
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

Table::Column& Table::slot(std::string_view name) {
  auto found = columns_.find(name);
  if (found == columns_.end())
    found = columns_.emplace(first_spelling(id_, name).name, Column{find(name)}).first;
  return found->second;
}

void Table::in_parallel(ThreadBudget& threads, const std::function<void()>& first,
                        const std::function<void()>& second) {
  constexpr Row kWorthAThread = 20'000;
  for (const ColumnSpec& spec : columns_of(id_)) {
    if (spec.is_needed()) slot(spec.name);
  }
  ThreadBudget alone(1);
  (size() < kWorthAThread ? alone : threads).run_both(first, second);
}

Table::Column& Table::load(std::string_view name) {
  Column& column = slot(name);
  if (column.size() == size()) return column;

  const ColumnSpec& oldest = first_spelling(id_, name);
  const bool as_indexes = oldest.is_reference();
  if (column.spec == nullptr && !oldest.is_needed()) {
    if (as_indexes) {
      column.indexes.assign(size(), kNone);
    } else {
      column.numbers.assign(size(), json::kNull);
    }
  } else if (const ColumnSpec& spec = column.spec != nullptr ? *column.spec : oldest; as_indexes) {
    column.indexes = read_indexes(rows_, spec, limit(spec.target));
  } else {
    column.numbers = read_numbers(rows_, spec);
  }
  return column;
}

Table::Column& Table::edit(std::string_view name) {
  Column& column = load(name);
  column.changed = true;
  return column;
}

const Table::Column* Table::computed(const ColumnSpec& spec) const {
  const auto found = columns_.find(spec.name);
  if (found == columns_.end()) return nullptr;
  const Column& column = found->second;
  return column.changed || (!rows_.untouched() && !column.indexes.empty()) ? &column : nullptr;
}

void Table::keep(const RowMask& mask) {
  if (std::find(mask.begin(), mask.end(), false) == mask.end()) return;
  for (auto& [name, column] : columns_) {
    keep_rows(column.indexes, mask);
    keep_rows(column.numbers, mask);
  }
  rows_.keep(mask);
}

void Table::select(const std::vector<Row>& rows) {
  for (auto& [name, column] : columns_) {
    if (!column.indexes.empty()) select_rows(column.indexes, rows, kNone);
    if (!column.numbers.empty()) select_rows(column.numbers, rows, json::kNull);
  }
  rows_.select(rows);
}

Row Table::add_row(Row model) {
  if (size() == 0 || rows_.untouched()) {
    for (const ColumnSpec& spec : columns_of(id_)) {
      if (spec.is_needed() && spec.is_in(version_) && !has(spec.name)) return kNone;
    }
  }
  for (auto& [name, column] : columns_) {
    if (column.size() != size()) continue;
    if (size() == 0 ? first_spelling(id_, name).is_reference() : column.numbers.empty()) {
      column.indexes.push_back(model == kNone ? kNone : column.indexes[model]);
    } else {
      column.numbers.push_back(model == kNone ? json::kNull : column.numbers[model]);
    }
  }
  rows_.add_row(model);
  return size() - 1;
}

void Table::put(NumberColumn name, std::vector<double> numbers) {
  const ColumnSpec& spec = first_spelling(id_, name);
  columns_[spec.name] = {&spec, {}, std::move(numbers), true};
}

void Table::put(IndexColumn name, std::vector<Row> indexes) {
  const ColumnSpec& spec = first_spelling(id_, name);
  columns_[spec.name] = {&spec, std::move(indexes), {}, true};
}

void Table::expect(std::string_view name) {
  const ColumnSpec& spec = first_spelling(id_, name);
  if (!has(name)) columns_[spec.name] = {&spec};
}

void Table::remove(std::string_view name) {
  if (has(name)) columns_[first_spelling(id_, name).name] = {};
}

bool Table::clear(std::string_view name) {
  if (!has(name)) return false;
  Cells cells(rows_, find(name), name);
  bool any = false;
  for (Row row = 0; row < size() && !any; ++row) any = cells.next() != "null";
  if (any) put(NumberColumn{name}, std::vector<double>(size(), json::kNull));
  return any;
}

References Table::references(std::string_view name) {
  Column& column = load(name);
  return {column.indexes, column.changed};
}

void Table::add_references(TableId target, std::vector<References>& found) {
  for (const ColumnSpec& spec : columns_of(id_)) {
    if (spec.target == target && find(spec.name) == &spec) found.push_back(references(spec.name));
  }
}

void Table::check() {
  for (const ColumnSpec& spec : columns_of(id_)) {
    const ColumnSpec* const found = find(spec.name);
    if (found != &spec && !(found == nullptr && spec.is_needed() && spec.is_in(version_))) continue;
    if (spec.is_reference()) {
      load(spec.name);
    } else if (!columns_.contains(spec.name) && spec.absent != Absent::kOnlyFlag) {
      for (const StoredTable& table : rows_.stored()) StoredCells(table, &spec, spec.key()).check_length();
    }
  }
}

void Table::convert(int version) {
  std::map<std::string_view, Column> converted;
  for (const ColumnSpec& spec : columns_of(id_)) {
    const ColumnSpec* const old = find(spec.name);
    if (spec.first == kOurs && old != nullptr) {
      converted[spec.name] = std::move(edit(spec.name));
    }
    if (!spec.is_in(version)) continue;
    const bool respelled = old != nullptr ? old->absent != spec.absent : spec.is_reference();
    if (respelled) edit(spec.name);
    const auto loaded = columns_.find(spec.name);
    if (loaded == columns_.end() || (old == nullptr && !loaded->second.changed)) continue;
    (converted[spec.name] = std::move(loaded->second)).spec = &spec;
  }
  columns_ = std::move(converted);
  version_ = version;
  complete_ = true;
}

void Table::append(Table other) {
  const auto extend = [](auto& values, const auto& more) {
    values.insert(values.end(), more.begin(), more.end());
  };
  std::map<std::string_view, Column> joined;
  for (const ColumnSpec& spec : columns_of(id_)) {
    const ColumnSpec* const found = has(spec.name) ? find(spec.name) : other.find(spec.name);
    if (found != &spec) continue;
    Column& column = joined[spec.name] = {&spec};
    if (!spec.is_reference() && computed(spec) == nullptr && other.computed(spec) == nullptr) continue;
    column = std::move(edit(spec.name));
    column.spec = &spec;
    const Column& more = other.load(spec.name);
    extend(column.indexes, more.indexes);
    extend(column.numbers, more.numbers);
  }
  for (const ColumnSpec& spec : columns_of(id_)) joined.try_emplace(spec.name);
  columns_ = std::move(joined);
  rows_.append(std::move(other.rows_));
}

void Table::settle_flags() {
  std::map<std::uint32_t, std::vector<const ColumnSpec*>> by_flag;
  for (const ColumnSpec* spec : known_columns()) by_flag[spec->flag].push_back(spec);
  by_flag.erase(0);
  for (const auto& [flag, specs] : by_flag) {
    if (std::none_of(specs.begin(), specs.end(), [&](const ColumnSpec* spec) { return computed(*spec); }))
      continue;
    RowMask set(size(), true);
    for (const ColumnSpec* spec : specs) {
      const Column& column = load(spec->name);
      for (Row row = 0; row < size(); ++row) {
        const bool present = spec->is_reference()                ? column.indexes[row] != kNone
                             : spec->absent == Absent::kOnlyFlag ? column.numbers[row] > 0
                                                                 : !std::isnan(column.numbers[row]);
        set[row] = set[row] && present;
      }
    }
    std::vector<double>& flags = edit_numbers(column::kFlags);
    for (Row row = 0; row < size(); ++row) {
      const auto others =
          flags[row] > 0 && flags[row] < kNone ? static_cast<std::uint32_t>(flags[row]) & ~flag : 0;
      flags[row] = set[row] ? others | flag : others;
    }
  }
}

}  // namespace profilt
