#include "format/tables/references.h"

#include <fmt/format.h>

#include "format/tables/events.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// Whether all that an unknown column holds could be rows of `target`, and `matters` for one of them.
template <typename Matters>
bool may_refer(const Table& table, std::string_view key, TableId target, Matters matters) {
  Cells cells(table.rows(), nullptr, key);
  bool found = false;
  for (Row row = 0; row < table.size(); ++row) {
    const Row index = json::to_index(cells.next());
    if (index == kNone) continue;
    if (index >= table.limit(target)) return false;
    found = found || matters(index);
  }
  return found;
}

template <typename Matters>
std::optional<std::string> find_obstacle(TableId target, StackTablesList stack_tables, Matters matters) {
  if (stack_tables.empty() || !stack_tables.front().will_be_written) return std::nullopt;
  const std::vector<Table*> held = tables_of(stack_tables);
  std::vector<const Table*> found_tables(held.begin(), held.end());
  for (const Thread* thread : threads_of(stack_tables)) found_tables.push_back(&thread->markers.table());
  for (const Table* table : found_tables) {
    if (table->id() > target) continue;
    for (const std::string_view key : table->unknown_columns()) {
      if (!may_refer(*table, key, target, matters)) continue;
      return fmt::format("the unknown column {}.{} may hold indexes into {}", table->object().key(), key,
                         key_of(target));
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Table*> tables_of(StackTablesList stack_tables) {
  if (stack_tables.empty()) return {};
  TextTables& texts = *stack_tables.front().texts;
  std::vector<Table*> found_tables{&texts.sources, &texts.source_locations};
  for (Table& table : texts.unknown) found_tables.push_back(&table);
  for (StackTables& tables : stack_tables) {
    found_tables.insert(found_tables.end(),
                        {&tables.frames, &tables.funcs, &tables.natives, &tables.resources});
    for (Thread& thread : tables.threads) {
      found_tables.insert(found_tables.end(), {&thread.samples, &thread.js_allocations,
                                               &thread.native_allocations, &thread.js_tracer});
      for (Table& table : thread.unknown) found_tables.push_back(&table);
    }
    found_tables.push_back(&tables.stacks);
  }
  return found_tables;
}

std::vector<References> references_to(TableId target, StackTablesList stack_tables) {
  std::vector<References> references;
  for (Table* table : tables_of(stack_tables)) table->add_references(target, references);
  for (Thread* thread : threads_of(stack_tables)) thread->markers.add_references(target, references);
  return references;
}

void renumber(TableId target, StackTablesList stack_tables, std::span<const Row> new_row) {
  const auto moves = [&](Row row) { return row >= new_row.size() || new_row[row] != row; };
  if (const auto obstacle = find_obstacle(target, stack_tables, moves)) {
    throw BadInput(*obstacle +
                   ", which this edit would renumber; remove that column, or use a newer profilt");
  }
  for (const References& references : references_to(target, stack_tables)) {
    Row differences = 0;
    for (Row& row : references.rows) {
      if (row == kNone) continue;
      differences |= row ^ new_row[row];
      row = new_row[row];
    }
    references.changed = references.changed || differences != 0;
  }
}

std::optional<std::string> obstacle_to_renumbering(TableId target, StackTablesList stack_tables) {
  return find_obstacle(target, stack_tables, [](Row) { return true; });
}

void check_tables(StackTablesList stack_tables) {
  for (Thread* thread : threads_of(stack_tables)) {
    thread->markers.check();
    for (Table* events : thread->events()) check_weights(*events);
  }
  for (Table* table : tables_of(stack_tables)) table->check();
}

}  // namespace profilt
