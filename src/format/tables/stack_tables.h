#pragma once

// A profile's tables, grouped by what they share. Passes see the same shape in every layout.

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "format/tables/markers.h"
#include "format/tables/string_table.h"
#include "format/tables/table.h"
#include "json/compose.h"

namespace profilt {

struct Thread {
  json::Value object;
  std::vector<Row> numbers;  ///< Of the input's threads that it stands for.
  std::string name;
  std::string pid;
  std::string tid;
  bool is_main = false;
  std::set<double> windows;  ///< The ids of the pages that it shows, from version 59.
  Table samples;
  Table js_allocations;
  Table native_allocations;
  Table js_tracer;
  Markers markers;
  std::vector<Table> unknown;
  json::Changes changes;  ///< To its other members.

  /// The tables whose rows have a stack, a time and a weight.
  [[nodiscard]] std::array<Table*, 3> events() { return {&samples, &js_allocations, &native_allocations}; }

  /// Has `windows` written.
  void list_windows();

  [[nodiscard]] bool empty() const {
    return samples.size() + js_allocations.size() + native_allocations.size() + js_tracer.size() +
               markers.size() ==
           0;
  }
};

/// The strings, and the tables that are shared whenever they are.
struct TextTables {
  Strings strings;
  Table sources;
  Table source_locations;
  std::vector<Table> unknown;
};

/// One set of stacks, frames and functions, with the threads that use it.
struct StackTables {
  TextTables* texts;
  Table stacks;
  Table frames;
  Table funcs;
  Table natives;
  Table resources;
  std::vector<Thread> threads;
  bool will_be_written = true;  ///< If not, what unknown columns may refer to does not matter.

  [[nodiscard]] Strings& strings() const { return texts->strings; }

  /// Reads the stacks' parents and frames now, which is quicker than in turn.
  void read_stacks(ThreadBudget& budget);

  /// Those from the stacks to the resources, and the sources and their locations.
  [[nodiscard]] Table& table(TableId id);
};

/// What must be planned and written together: one thread up to version 55, and then all of them.
struct ThreadGroup {
  int version;
  bool shares_strings;
  bool shares_tables;  ///< So there is one set of stack tables.
  json::Value shared;
  std::unique_ptr<TextTables> texts;
  std::vector<StackTables> stack_tables;

  /// Drops those without a thread, and strings that were theirs alone, but never the one that `shared` holds.
  void drop_idle_tables();
};

std::vector<Thread*> threads_of(std::span<StackTables> stack_tables);

/// Tables with no rows and no threads.
StackTables empty_stack_tables(TextTables& texts, int version);
std::unique_ptr<TextTables> empty_texts(int version);
Thread empty_thread(int version);

}  // namespace profilt
