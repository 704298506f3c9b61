#include "format/writer/profile_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "format/slabs/slab_packer.h"
#include "format/tables/columns.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using enum TableId;

/// Whether the column was left empty in a table that has rows, as real writers leave optional ones.
bool is_left_empty(const Table& table, std::string_view key) {
  const std::vector<StoredTable>& stored = table.rows().stored();
  if (stored.size() != 1 || stored.front().size == 0) return false;
  const auto kept = table.object()[key].indexes();
  return kept ? kept->count == 0 : !json::Elements(table.object()[key].open()).find_next();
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
    // Printing is quicker than inflating.
    if (const auto kept = object[key].indexes(); kept && copied)
      changes.emplace(key, [kept] { return kept->print(); });
  };
  for (const ColumnSpec* spec : table.known_columns()) {
    if (spec->absent != Absent::kOnlyFlag) write(spec, spec->key());
  }
  for (const std::string_view key : table.unknown_columns()) write(nullptr, key);
  if (object["length"].exists() ? moved : !changes.empty())
    changes["length"] = json::fixed_text(std::to_string(table.size()));
  return changes;
}

/// Whatever has not changed keeps its bytes. `slabs` is for one of the shared tables; see Plan.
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

/// A table that the input lacks is written only once it has columns.
void add_table(json::Changes& changes, Table& table, SlabPacker* slabs = nullptr) {
  if (!table.object().exists() && table.known_columns().empty()) return;
  changes[std::string(key_of(table.id()))] = [&table, slabs] { return write_table(table, slabs); };
}

/// Puts the tables that a thread or `shared` may hold in `changes`, or takes them out.
void place_tables(json::Changes& changes, StackTables& tables, bool strings, bool with_tables,
                  SlabPacker* slabs = nullptr) {
  json::LazyText& written = changes[std::string(key_of(kStrings))];
  if (strings) written = [&tables] { return tables.strings().print(); };
  json::LazyText& symbols = changes[std::string(kKeptSymbols)];
  if (strings && tables.strings().has_symbols())
    symbols = [&tables] { return tables.strings().print_symbols(); };
  for (const TableId id : {kStacks, kFrames, kFuncs, kNatives, kResources}) {
    if (with_tables) {
      add_table(changes, tables.table(id), slabs);
    } else {
      changes[std::string(key_of(id))] = nullptr;
    }
  }
}

SourcePtr write_thread(const ThreadGroup& group, StackTables& tables, Thread& thread) {
  json::Changes changes = thread.changes;
  place_tables(changes, tables, !group.shares_strings, !group.shares_tables);
  for (Table* table :
       {&thread.samples, &thread.js_allocations, &thread.native_allocations, &thread.js_tracer})
    add_table(changes, *table);
  for (const Table* table : {&thread.js_allocations, &thread.native_allocations}) {
    // The viewer takes the first time of a table that exists, and without one shows no thread's samples.
    if (table->size() == 0 && !table->rows().untouched()) changes[std::string(key_of(table->id()))] = nullptr;
  }
  if (thread.markers.table().object().exists())
    changes["markers"] = [&thread] { return write_table(thread.markers); };
  return json::changed(thread.object, changes);
}

SourcePtr write_shared(ThreadGroup& group, SlabPacker* slabs) {
  if (group.stack_tables.empty()) return group.shared.open();
  json::Changes changes;
  place_tables(changes, group.stack_tables.front(), true, group.shares_tables, slabs);
  add_table(changes, group.texts->sources);
  add_table(changes, group.texts->source_locations);
  return json::changed(group.shared, changes);
}

SourcePtr write_track(Track& track, Row thread) {
  json::Changes changes = track.changes;
  if (thread != kNone) changes["mainThreadIndex"] = json::fixed_text(std::to_string(thread));
  if (track.sample_groups.empty()) {
    add_table(changes, track.samples.front());
    return json::changed(track.object, changes);
  }
  changes["sampleGroups"] = [&track] {
    return json::array_of([&track, next = std::size_t{0}]() mutable -> SourcePtr {
      if (next == track.samples.size()) return nullptr;
      json::Changes samples;
      add_table(samples, track.samples[next]);
      return json::changed(track.sample_groups[next++], samples);
    });
  };
  return json::changed(track.object, changes);
}

class Writer final : public Source {
 public:
  explicit Writer(Plan plan) : plan_(std::move(plan)) {
    json::Changes changes = plan_.changes;
    if (plan_.is_one_group) {
      advance();
      changes["shared"] = [this] { return write_shared(*group_, plan_.slabs); };
    }
    if (plan_.root["threads"].is(json::Kind::kArray)) changes["threads"] = [this] { return write_threads(); };
    if (plan_.root["meta"].exists()) changes["meta"] = [this] { return write_meta(); };
    for (auto& [key, tracks] : plan_.tracks)
      changes[key] = [this, &list = tracks] { return write_tracks(list); };

    const json::Value root = plan_.root;
    const std::string lead = root.text().open(0, root.begin())->read_all();
    text_ = json::sequence({json::fixed_text(std::string(json::without_byte_order_mark(lead))),
                            [root, changes] { return json::changed(root, changes); },
                            [root] { return root.text().open(root.end(), UINT64_MAX); }});
  }

  std::size_t read(std::span<char> buffer) override { return text_->read(buffer); }

 private:
  [[nodiscard]] const ThreadMap& thread_map() const { return plan_.threads ? *plan_.threads : seen_; }

  bool advance() {
    group_.reset();  // Before the next one is read.
    group_ = plan_.next_group();
    if (!group_) return false;
    for (StackTables& tables : group_->stack_tables) {
      for (Thread& thread : tables.threads) {
        seen_.add(thread);
        waiting_.emplace_back(&tables, &thread);
      }
    }
    std::reverse(waiting_.begin(), waiting_.end());
    return true;
  }

  SourcePtr write_threads() {
    const auto next = [this]() -> SourcePtr {
      while (waiting_.empty()) {
        if (plan_.is_one_group || !advance()) return nullptr;
      }
      const auto [tables, thread] = waiting_.back();
      waiting_.pop_back();
      return write_thread(*group_, *tables, *thread);
    };
    return json::array_of(next, plan_.root["threads"]);
  }

  // A stale entry fails the whole load, and without the key the viewer chooses for itself.
  SourcePtr write_meta() {
    json::Changes changes = plan_.meta;
    for (const auto& [key, numbers] : plan_.selections) {
      std::vector<Row> rows;
      RowMask listed(thread_map().size());
      for (const Row number : numbers) {
        const Row row = thread_map().find(number);
        if (row == kNone || listed[row]) continue;
        listed[row] = true;
        rows.push_back(row);
      }
      changes[key] = rows.empty() ? nullptr : json::fixed_text(fmt::format("[{}]", fmt::join(rows, ",")));
    }
    return json::changed(plan_.root["meta"], changes);
  }

  // A track belongs to its process, and goes only when that has no thread left.
  SourcePtr write_tracks(std::vector<Track>& tracks) {
    return json::array_of([this, &tracks, next = std::size_t{0}]() mutable -> SourcePtr {
      while (next < tracks.size()) {
        Track& track = tracks[next++];
        Row thread = thread_map().find(track.thread);
        if (thread == kNone && track.thread != kNone) thread = thread_map().first_of_process(track.pid);
        // The viewer draws it only if a thread has its pid.
        if (thread != kNone && thread_map().first_of_process(track.pid) == kNone &&
            !thread_map().joined_pid(thread).empty())
          track.changes["pid"] = json::fixed_text(thread_map().joined_pid(thread));
        if (thread != kNone || track.thread == kNone) return write_track(track, thread);
      }
      return nullptr;
    });
  }

  Plan plan_;
  std::optional<ThreadGroup> group_;
  std::vector<std::pair<StackTables*, Thread*>> waiting_;  // The next one comes last.
  ThreadMap seen_;
  SourcePtr text_;
};

}  // namespace

SourcePtr write_profile(Plan plan) { return std::make_unique<Writer>(std::move(plan)); }

}  // namespace profilt
