#include "format/compaction.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "format/pair_map.h"

namespace profilt {
namespace {

using enum TableId;

/// Holders come before what they refer to.
constexpr std::array kCompacted{kStacks,    kFrames,          kFuncs,   kNatives,
                                kResources, kSourceLocations, kSources, kStrings};

/// Calls `visit` with the stack tables that share each table `id`.
template <typename Visit>
void for_each_table(ThreadGroup& group, TableId id, Visit visit) {
  if (id >= kSourceLocations)
    return group.stack_tables.empty() ? void() : visit(StackTablesList(group.stack_tables));
  for (StackTables& tables : group.stack_tables) visit(StackTablesList(&tables, 1));
}

Row size_of(TableId id, StackTables& tables) {
  return id == kStrings ? tables.strings().size() : tables.table(id).size();
}

/// `new_row` counts up over the rows that stay. Of the others, it names an earlier one or none.
void compact(TableId id, StackTablesList stack_tables, const std::vector<Row>& new_row) {
  if (new_row.empty() || new_row.back() == new_row.size() - 1) return;
  RowMask kept(new_row.size());
  for (Row row = 0, next = 0; row < new_row.size(); ++row) {
    if (new_row[row] != next) continue;
    kept[row] = true;
    ++next;
  }
  renumber(id, stack_tables, new_row);
  id == kStrings ? stack_tables.front().strings().keep(kept) : stack_tables.front().table(id).keep(kept);
}

// Nearly every stack directly follows its parent. Here and below, a branch for that case spares each step
// the wait for what the last one stored.
void mark_callers(std::span<const Row> parents, std::span<char> used) {
  for (auto row = static_cast<Row>(parents.size()); row-- > 0;) {
    if (used[row] == 0) continue;
    while (row > 0 && parents[row] == row - 1) used[--row] = 1;
    if (parents[row] != kNone) used[parents[row]] = 1;
  }
}

/// Empty if all are.
std::vector<Row> number_used(TableId id, StackTablesList stack_tables) {
  std::vector<char> used(size_of(id, stack_tables.front()));
  const std::vector<Row>* const parents =
      id == kStacks ? &stack_tables.front().stacks.indexes(column::kPrefix) : nullptr;
  for (const References& references : references_to(id, stack_tables)) {
    if (&references.rows == parents) continue;
    char* const marks = used.data();
    for (const Row row : std::span(references.rows)) {
      if (row != kNone) marks[row] = 1;
    }
  }
  if (parents != nullptr) mark_callers(*parents, used);
  if (std::string_view(used.data(), used.size()).find('\0') == std::string_view::npos) return {};
  std::vector<Row> rows(used.size());
  for (Row row = 0, next = 0; row < rows.size(); ++row) rows[row] = used[row] != 0 ? next++ : kNone;
  return rows;
}

/// Gives equal keys equal numbers, counting up.
template <typename KeyOf>
std::vector<Row> number_distinct(Row count, KeyOf key_of) {
  std::unordered_map<std::string_view, Row> numbers(count);
  std::vector<Row> rows(count);
  Row next = 0;
  for (Row row = 0; row < count; ++row) {
    const std::optional<std::string_view> key = key_of(row);
    rows[row] = key ? numbers.try_emplace(*key, next).first->second : next;
    if (rows[row] == next) ++next;
  }
  return rows;
}

/// Numbers the rows by what they hold in `columns`, and in every unknown column.
std::vector<Row> number_contents(Table& table, const std::vector<const ColumnSpec*>& columns) {
  std::vector<std::string> keys(table.size());
  for (std::string& key : keys) key.reserve(6 * columns.size());
  const auto add_values = [&](const auto& values) {
    for (Row row = 0; row < table.size(); ++row)
      keys[row].append(reinterpret_cast<const char*>(&values[row]), sizeof values[row]);
  };
  const auto add_cells = [&](const ColumnSpec* spec, std::string_view key) {
    Cells cells(table.rows(), spec, key);
    for (std::string& row : keys) row.append(cells.next()).push_back(',');
  };
  for (const ColumnSpec* spec : columns) {
    if (spec->absent == Absent::kOnlyFlag) continue;
    if (spec->is_reference()) {
      add_values(table.indexes(IndexColumn{spec->name}));
    } else if (table.computed(*spec) != nullptr) {
      add_values(table.numbers(NumberColumn{spec->name}));
    } else {
      add_cells(spec, spec->key());
    }
  }
  for (const std::string_view key : table.unknown_columns()) add_cells(nullptr, key);
  return number_distinct(table.size(), [&](Row row) { return std::string_view(keys[row]); });
}

// A stack's category follows from its frame and its parent.
std::vector<Row> number_stacks(Table& stacks) {
  const std::vector<Row> contents = stacks.unknown_columns().empty()
                                        ? std::vector<Row>()
                                        : number_contents(stacks, {stacks.find(column::kFrame)});
  const std::span<const Row> frames = contents.empty() ? stacks.indexes(column::kFrame) : contents;
  const std::span<const Row> parents = stacks.indexes(column::kPrefix);
  // As StackFinder does, but among the table's own rows, so as not to hold them twice.
  PairMap others;
  const Row size = stacks.size();
  std::vector<Row> rows(size);
  bool repeats = false;
  for (Row row = 0; row < size; ++row) {
    const Row parent = parents[row] == kNone ? kNone : rows[parents[row]];
    Row first = parent + 1;
    if (parents[first] != parent || frames[first] != frames[row])
      first = others.find_or_add(parent, frames[row], row);
    repeats |= first != row;
    rows[row] = first;
    while (row + 1 < size && parents[row + 1] == row && parents[first + 1] == first &&
           frames[first + 1] == frames[row + 1])
      rows[++row] = ++first;
  }
  if (!repeats) return {};
  for (Row row = 0, count = 0; row < size; ++row) rows[row] = rows[row] == row ? count++ : rows[rows[row]];
  return rows;
}

std::vector<Row> number_equal(TableId id, StackTables& tables) {
  if (size_of(id, tables) == 0) return {};
  if (id == kStacks) return number_stacks(tables.stacks);
  if (id == kStrings) {
    const Strings& strings = tables.strings();
    std::deque<std::string> keys;
    return number_distinct(strings.size(), [&](Row row) -> std::optional<std::string_view> {
      if (!strings.is_exact(row)) return std::nullopt;
      if (strings.symbol(row).empty()) return strings[row];
      return keys.emplace_back(strings[row] + '\0').append(strings.symbol(row));
    });
  }
  Table& table = tables.table(id);
  table.settle_flags();
  return number_contents(table, table.known_columns());
}

/// The viewer tells functions apart by their row once tables are shared. Before that it joins equal ones, and
/// once strings are shared it compares their indexes, not their text.
bool may_merge(TableId id, const ThreadGroup& group) {
  if (group.shares_tables) return id != kFuncs;
  return !group.shares_strings || id < kSources;
}

}  // namespace

void drop_unused_rows(ThreadGroup& group, TableId first) {
  for (const TableId id : kCompacted) {
    if (id < first) continue;
    for_each_table(group, id, [&](StackTablesList stack_tables) {
      compact(id, stack_tables, number_used(id, stack_tables));
    });
  }
}

void merge_equal_rows(ThreadGroup& group, TableId last) {
  std::for_each(kCompacted.rbegin(), kCompacted.rend(), [&](TableId id) {
    if (id < last || !may_merge(id, group)) return;
    for_each_table(group, id, [&](StackTablesList stack_tables) {
      compact(id, stack_tables, number_equal(id, stack_tables.front()));
    });
  });
}

void merge_functions_of_profiles(ThreadGroup& group, const std::vector<Row>& counts) {
  std::vector<Row> rows = number_equal(kFuncs, group.stack_tables.front());
  std::unordered_map<std::uint64_t, Row> numbers;
  auto row = rows.begin();
  for (const Row count : counts) {
    std::unordered_map<Row, Row> seen;
    for (const auto end = row + count; row != end; ++row) {
      *row = numbers.try_emplace(std::uint64_t{*row} << 32 | seen[*row]++, numbers.size()).first->second;
    }
  }
  compact(kFuncs, group.stack_tables, rows);
}

}  // namespace profilt
