#include "format/writer/table_writer.h"

#include <fmt/format.h>
#include "format/tables/columns.h"

namespace profilt {
namespace {

/// Whether the column was left empty in a table that has rows, as real writers leave optional ones.
bool is_left_empty(const Table& table, std::string_view key) {
  const std::vector<StoredTable>& stored = table.rows().stored();
  return stored.size() == 1 && stored.front().size > 0 &&
         json::Elements(table.object()[key].open()).next_shortened().empty();
}

json::Changes changes_to(const Table& table, SlabPacker* slabs = nullptr) {
  const json::Value object = table.object();
  const bool moved = !table.rows().untouched();
  json::Changes changes;
  for (const ColumnSpec& spec : columns_of(table.id())) {
    if (object[spec.key()].is(json::Kind::kArray)) changes[std::string(spec.key())] = nullptr;
  }
  const auto write = [&](const ColumnSpec* spec, std::string_view key) {
    const bool computed = spec != nullptr && table.computed(*spec) != nullptr;
    const bool is_binary =
        slabs != nullptr && slabs->wants_integers(fmt::format("/shared/{}/{}", key_of(table.id()), key));
    const bool copied = !computed && !(is_binary && table.id() == TableId::kStacks) &&
                        object[key].is(json::Kind::kArray) && (!moved || is_left_empty(table, key));
    changes.erase(std::string(key));
    if (!copied)
      changes.emplace(key, [&table, spec, key, to = is_binary ? slabs : nullptr] {
        return print_column(table, spec, key, to);
      });
  };
  for (const ColumnSpec* spec : table.known_columns()) {
    if (spec->absent != Absent::kOnlyFlag) write(spec, spec->key());
  }
  for (const std::string_view key : table.unknown_columns()) write(nullptr, key);
  if (object["length"].exists() ? moved : !changes.empty())
    changes["length"] = json::fixed_text(std::to_string(table.size()));
  return changes;
}

}  // namespace

SourcePtr write_table(Table& table, SlabPacker* slabs) {
  table.settle_flags();
  return json::changed(table.object(), changes_to(table, slabs));
}

SourcePtr write_table(const Markers& markers) {
  json::Changes changes = changes_to(markers.table());
  for (const ColumnSpec* spec : markers.table().known_columns()) {
    if (markers.changes(*spec))
      changes[std::string(spec->key())] = [&markers, spec] { return markers.print(*spec); };
  }
  return json::changed(markers.table().object(), changes);
}

}  // namespace profilt
