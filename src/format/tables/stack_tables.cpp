#include "format/tables/stack_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace profilt {

using enum TableId;

void Thread::list_windows() {
  if (!windows.empty())
    changes["usedInnerWindowIDs"] = json::fixed_text(fmt::format("[{:.0f}]", fmt::join(windows, ",")));
}

void StackTables::read_stacks(ThreadBudget& budget) {
  stacks.in_parallel(
      budget, [this] { stacks.indexes(column::kPrefix); }, [this] { stacks.indexes(column::kFrame); });
}

Table& StackTables::table(TableId id) {
  for (Table* table : {&stacks, &frames, &funcs, &natives, &resources, &texts->source_locations}) {
    if (table->id() == id) return *table;
  }
  return texts->sources;
}

void ThreadGroup::drop_idle_tables() {
  if (!shares_tables)
    std::erase_if(stack_tables, [](const StackTables& tables) { return tables.threads.empty(); });
  if (stack_tables.empty() && !shares_strings) texts = empty_texts(version);
}

std::vector<Thread*> threads_of(std::span<StackTables> stack_tables) {
  std::vector<Thread*> threads;
  for (StackTables& tables : stack_tables) {
    for (Thread& thread : tables.threads) threads.push_back(&thread);
  }
  return threads;
}

StackTables empty_stack_tables(TextTables& texts, int version) {
  return {&texts,
          {kStacks, version},
          {kFrames, version},
          {kFuncs, version},
          {kNatives, version},
          {kResources, version}};
}

std::unique_ptr<TextTables> empty_texts(int version) {
  return std::make_unique<TextTables>(TextTables{{}, {kSources, version}, {kSourceLocations, version}});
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
