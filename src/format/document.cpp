#include "format/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/functions.h"
#include "format/pointers.h"
#include "format/tables/damage.h"
#include "stream/pipeline.h"

namespace profilt {
namespace {

using enum TableId;
using json::Kind;
using json::Value;
using Take = json::Outline::Take;

/// Down to the columns of each table, and through the small lists that are needed whole.
Take depth_for(std::string_view whole_pointer, Kind kind) {
  const std::string_view pointer = within_process(whole_pointer);
  const std::string_view parent = parent_of(pointer);
  bool enter = false;
  if (kind == Kind::kArray) {
    enter = is_one_of(
        pointer, {"/threads", "/threads/*/usedInnerWindowIDs", "/processes", "/libs", "/pages", "/counters",
                  "/counters/*/sampleGroups", "/profilerOverhead", "/meta/categories", "/meta/markerSchema",
                  "/meta/markerSchema/*/data", "/meta/markerSchema/*/fields"});
  } else if (kind == Kind::kObject) {
    enter = pointer.ends_with('*') ||
            is_one_of(pointer, {"", "/meta", "/meta/extensions", "/meta/sampleUnits", "/shared"}) ||
            is_one_of(parent, {"/threads/*", "/shared"}) || pointer.ends_with("/samples");
  }
  return enter ? Take::kChildren : Take::kPlace;
}

Row& limit(Limits& limits, TableId id) { return limits[static_cast<std::size_t>(id)]; }

/// Before version 46 the viewer guesses.
bool is_main_thread(Value thread) {
  if (thread["isMainThread"].exists()) return thread["isMainThread"].json() == "true";
  const Value pid = thread["pid"];
  return thread["name"].string() == "GeckoMain" || pid.is(Kind::kString) ||
         (pid.exists() && pid.json() == thread["tid"].string());
}

std::set<double> windows_of(Value thread) {
  std::set<double> windows;
  for (const Value window : thread["usedInnerWindowIDs"].children())
    windows.insert(window.number().value_or(0));
  return windows;
}

/// With those of Gecko's child processes.
void add_threads_of(Value process, std::vector<Value>& threads) {
  for (const Value thread : process["threads"].children()) threads.push_back(thread);
  for (const Value child : process["processes"].children()) add_threads_of(child, threads);
}

StoredTable stored(Value owner, TableId id) { return StoredTable(owner[key_of(id)]); }

}  // namespace

// Stacks and markers are most of a profile. The stacks are kept as numbers, the markers are inflated again if
// they are wanted, and the text of all else is kept.
Take Document::choose(std::string_view pointer, Kind kind) {
  const std::string_view parent = parent_of(pointer);
  const std::string_view table = parent.substr(parent.rfind('/') + 1);
  is_in_bulk_ = kind == Kind::kArray && (table == key_of(kStacks) || table == key_of(kMarkers));
  keeps_chunk_ |= !is_in_bulk_;
  const bool is_read = purpose_ == Purpose::kWriting || !pointer.ends_with(column::kCategory);
  return is_in_bulk_ && keeps_stacks_ && table == key_of(kStacks) && is_read ? Take::kIndexes
                                                                             : depth_for(pointer, kind);
}

Document::Document(const Seekable& text, const Summary& summary, Purpose purpose, ThreadBudget& threads,
                   Stacks stacks)
    : summary_(summary),
      purpose_(purpose),
      budget_(threads),
      keeps_stacks_(stacks == Stacks::kRead && text.is_compressed()),
      outline_(std::bind_front(&Document::choose, this), &text) {
  const auto scan = [this, &text, offset = std::uint64_t{0}](std::string_view chunk, bool last) mutable {
    keeps_chunk_ = !is_in_bulk_;
    outline_.scanner().feed(chunk);
    if (last) outline_.scanner().finish();
    if (keeps_chunk_ || last) text.keep(offset, chunk);
    offset += chunk.size();
    return ChunkTask();
  };
  CountingSink nowhere;
  run_pipeline(*skeleton_of(text), nowhere, {.filter = scan, .threads = &threads});

  for (const Value member : root().children()) {
    if (is_one_of(member.key(), {"threads", "shared"}) && root()[member.key()] != member) {
      throw DamagedProfile(fmt::format("the key {} is repeated", member.key()));
    }
  }
  shared_ = root()["shared"];
  threads_ = root()["threads"].children();
  const auto odd = std::ranges::find_if(threads_, [](Value thread) { return !thread.is(Kind::kObject); });
  if (odd != threads_.end() && purpose_ == Purpose::kWriting)
    throw DamagedProfile(fmt::format("threads[{}] is not an object", odd - threads_.begin()));
  string_fields_ = std::make_shared<StringFields>(string_fields_of(meta()));
  limits_.fill(json::kBadIndex);
  limit(limits_, kLibs) = static_cast<Row>(root()["libs"].children().size());
  // Without a list, the viewer supplies its own.
  if (meta()["categories"].is(Kind::kArray))
    limit(limits_, kCategories) = static_cast<Row>(meta()["categories"].children().size());
}

std::vector<Table> Document::unknown_tables(Value owner, const Limits& limits) const {
  std::vector<Table> found;
  if (purpose_ == Purpose::kViewing) return found;
  for (const Value member : owner.children()) {
    bool known = false;
    for (std::size_t id = 0; id < limits.size(); ++id)
      known |= key_of(static_cast<TableId>(id)) == member.key();
    try {
      if (!known && member["length"].number())
        found.emplace_back(kUnknown, summary().version, StoredTable(member), limits);
    } catch (const DamagedProfile&) {
      continue;  // Its length is of something else.
    }
  }
  return found;
}

Thread Document::open_thread(Row number, const Limits& limits) const {
  const Value object = threads_[number];
  const auto table = [&](TableId id) { return Table(id, summary().version, stored(object, id), limits); };
  return {.object = object,
          .numbers = {number},
          .name = object["name"].string(),
          .pid = object["pid"].label(),
          .tid = object["tid"].label(),
          .is_main = is_main_thread(object),
          .windows = windows_of(object),

          .samples = table(kSamples),
          .js_allocations = table(kJsAllocations),
          .native_allocations = table(kNativeAllocations),
          .js_tracer = table(kJsTracer),
          .markers = {table(kMarkers), string_fields_}};
}

std::vector<Value> Document::string_owners() const {
  std::vector<Value> owners{shared_};
  add_threads_of(root(), owners);
  std::erase_if(owners, [](Value owner) { return !owner.is(Kind::kObject); });
  std::ranges::sort(owners, {}, &Value::begin);
  return owners;
}

bool Document::keeps_symbols() const {
  return std::ranges::any_of(string_owners(), [](Value owner) {
    return owner[kKeptSymbols].exists() || owner[key_of(kFuncs)]["leanSymbol"].exists();
  });
}

bool Document::any_strings(const std::function<bool(const Strings&)>& holds) const {
  return std::ranges::any_of(string_owners(), [&](Value owner) { return holds(Strings(owner)); });
}

SourcePtr Document::with_strings(std::function<void(Strings&)> edit) const {
  return concatenate([&text = root().text(), edit = std::move(edit), owners = string_owners(),
                      next = std::size_t{0}, done = std::uint64_t{0}]() mutable -> SourcePtr {
    if (next >= owners.size()) return next++ == owners.size() ? text.open(done, UINT64_MAX) : nullptr;
    const Value owner = owners[next++];
    const auto strings = std::make_shared<Strings>(owner);
    json::Patches patches;
    if (strings->has_symbols()) {
      edit(*strings);
      const Value symbols = owner[kKeptSymbols];
      patches = {{strings->stored().begin(), strings->stored().end(), [strings] { return strings->print(); }},
                 {symbols.begin(), symbols.end(), [strings] { return strings->print_symbols(); }}};
      std::ranges::sort(patches, {}, &json::Patch::begin);
    }
    return json::patched(text, std::exchange(done, owner.end()), owner.end(), std::move(patches));
  });
}

Thread Document::thread_alone(Row number) const { return open_thread(number, limits_); }

StackTables Document::open_stack_tables(Value owner, TextTables& texts, Limits& limits) const {
  std::vector<StoredTable> found;
  for (const TableId id : {kStacks, kFrames, kFuncs, kNatives, kResources}) {
    limit(limits, id) = found.emplace_back(stored(owner, id)).size;
  }
  const auto table = [&](TableId id) {
    return Table(id, summary().version,
                 found[static_cast<std::size_t>(id) - static_cast<std::size_t>(kStacks)], limits);
  };
  return {.texts = &texts,
          .stacks = table(kStacks),
          .frames = table(kFrames),
          .funcs = table(kFuncs),
          .natives = table(kNatives),
          .resources = table(kResources),
          .will_be_written = purpose_ == Purpose::kWriting};
}

ThreadGroup Document::open(Row number) const {
  const int version = summary().version;
  const bool shares_strings = is_one_group();
  const bool shares_tables = shares_strings && shared_["funcTable"].exists();
  Strings strings(shares_strings ? shared_ : threads_[number]);
  const StoredTable sources = stored(shares_strings ? shared_ : Value(), kSources);
  const StoredTable locations = stored(shares_strings ? shared_ : Value(), kSourceLocations);
  Limits limits = limits_;
  limit(limits, kStrings) = strings.size();
  limit(limits, kSources) = sources.size;
  limit(limits, kSourceLocations) = locations.size;
  ThreadGroup group{version, shares_strings, shares_tables, shared_,
                    std::make_unique<TextTables>(TextTables{std::move(strings),
                                                            {kSources, version, sources, limits},
                                                            {kSourceLocations, version, locations, limits}})};

  if (shares_tables) group.stack_tables.push_back(open_stack_tables(shared_, *group.texts, limits));
  for (Row i = shares_strings ? 0 : number; i < (shares_strings ? thread_count() : number + 1); ++i) {
    if (!shares_tables) group.stack_tables.push_back(open_stack_tables(threads_[i], *group.texts, limits));
    Thread& thread = group.stack_tables.back().threads.emplace_back(open_thread(i, limits));
    thread.unknown = unknown_tables(thread.object, limits);
    if (purpose_ == Purpose::kViewing) thread.markers = empty_thread(version).markers;
  }
  if (shares_strings) group.texts->unknown = unknown_tables(shared_, limits);
  for (StackTables& tables : group.stack_tables) adopt_lean_symbols(tables);
  return group;
}

}  // namespace profilt
