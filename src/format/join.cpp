#include "format/join.h"

#include <numeric>

#include "format/tables/references.h"

namespace profilt {
namespace {

using enum TableId;

void shift(TableId target, StackTablesList stack_tables, Row count, Row offset) {
  if (offset == 0 || count == 0) return;
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), offset);
  renumber(target, stack_tables, rows);
}

template <typename T>
void move_over(std::vector<T>& from, std::vector<T>& to) {
  std::move(from.begin(), from.end(), std::back_inserter(to));
}

}  // namespace

void join_texts(ThreadGroup& group, ThreadGroup other) {
  TextTables& texts = *group.texts;
  TextTables& more = *other.texts;
  shift(kStrings, other.stack_tables, more.strings.size(), texts.strings.size());
  shift(kSources, other.stack_tables, more.sources.size(), texts.sources.size());
  shift(kSourceLocations, other.stack_tables, more.source_locations.size(), texts.source_locations.size());
  texts.strings.append(std::move(more.strings));
  texts.sources.append(std::move(more.sources));
  texts.source_locations.append(std::move(more.source_locations));
  for (StackTables& tables : other.stack_tables) tables.texts = &texts;
  move_over(other.stack_tables, group.stack_tables);
}

void append_tables(StackTables& tables, StackTables other) {
  constexpr std::array kOwn{kStacks, kFrames, kFuncs, kNatives, kResources};
  for (const TableId id : kOwn) shift(id, {&other, 1}, other.table(id).size(), tables.table(id).size());
  for (const TableId id : kOwn) tables.table(id).append(std::move(other.table(id)));
  move_over(other.threads, tables.threads);
}

void join_stack_tables(ThreadGroup& group) {
  if (group.stack_tables.empty())
    group.stack_tables.push_back(empty_stack_tables(*group.texts, group.version));
  for (StackTables& other : StackTablesList(group.stack_tables).subspan(1))
    append_tables(group.stack_tables.front(), std::move(other));
  group.stack_tables.erase(group.stack_tables.begin() + 1, group.stack_tables.end());
}

}  // namespace profilt
