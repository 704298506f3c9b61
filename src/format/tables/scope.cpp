#include "format/tables/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace profilt {

using enum TableId;

void Thread::list_windows() {
  if (!windows.empty())
    changes["usedInnerWindowIDs"] = json::literally(fmt::format("[{:.0f}]", fmt::join(windows, ",")));
}

void Scope::read_stacks(ThreadBudget& budget) {
  stacks.in_parallel(
      budget, [this] { stacks.indexes("prefix"); }, [this] { stacks.indexes("frame"); });
}

Table& Scope::table(TableId id) {
  for (Table* table : {&stacks, &frames, &funcs, &natives, &resources, &texts->source_locations}) {
    if (table->id() == id) return *table;
  }
  return texts->sources;
}

void Group::drop_idle_scopes() {
  if (!shares_tables) std::erase_if(scopes, [](const Scope& scope) { return scope.threads.empty(); });
  if (scopes.empty() && !shares_strings) texts = empty_texts(version);
}

Scope empty_scope(Texts& texts, int version) {
  return {&texts,
          {kStacks, version},
          {kFrames, version},
          {kFuncs, version},
          {kNatives, version},
          {kResources, version}};
}

std::unique_ptr<Texts> empty_texts(int version) {
  return std::make_unique<Texts>(Texts{{}, {kSources, version}, {kSourceLocations, version}});
}

Thread empty_thread(int version) {
  const auto missing = [&](TableId id) { return Table(id, version, StoredTable({}), {}); };
  return {.samples = missing(kSamples),
          .js_allocations = missing(kJsAllocations),
          .native_allocations = missing(kNativeAllocations),
          .js_tracer = missing(kJsTracer),
          .markers = {missing(kMarkers), nullptr}};
}

}  // namespace profilt
