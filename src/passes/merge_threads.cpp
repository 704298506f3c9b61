#include "passes/merge_threads.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "format/join.h"
#include "format/marker_spans.h"
#include "format/merge/distinct_ids.h"
#include "format/tables/events.h"
#include "format/threads.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

using Threads = std::vector<Thread>;

/// The items with equal keys, in the order in which the keys first occur.
template <typename Item, typename KeyOf>
std::vector<std::vector<Item>> grouped(std::vector<Item> items, KeyOf key_of) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (Item& item : items) {
    const std::size_t place = places.try_emplace(key_of(item), groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(std::move(item));
  }
  return groups;
}

/// The viewer bisects by time, so the rows are interleaved.
Table merged_events(Threads& threads, Table Thread::*member) {
  std::optional<Table> all;
  std::vector<double> times;
  for (Thread& thread : threads) {
    Table& events = thread.*member;
    if (events.size() == 0) continue;
    if (all && unit_of(*all) != unit_of(events)) {
      throw BadInput(
          fmt::format("thread {} counts {}, but others count {}; choose those of one kind with --thread",
                      thread.name, unit_of(events), unit_of(*all)));
    }
    const std::vector<double> own = times_of(events);
    times.insert(times.end(), own.begin(), own.end());
    if (all) {
      all->append(std::move(events));
    } else {
      all = std::move(events);
    }
  }
  if (!all) return std::move(threads.front().*member);

  std::vector<Row> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Row a, Row b) { return !std::isnan(times[a]) && !(times[a] >= times[b]); });
  all->select(order);
  restore_times(*all, times, order);
  all->remove(column::kArgumentValues);  // They point into a buffer of each thread's own.
  return std::move(*all);
}

/// A row closes the last open one of its name. So those that close nothing go first, where they cannot close
/// what another thread left open.
Markers merged_markers(Threads& threads) {
  separate_marker_ids(threads);
  std::vector<Markers> parts;
  for (Thread& thread : std::span(threads).subspan(1)) parts.push_back(take_unopened(thread.markers));
  for (Thread& thread : threads) parts.push_back(thread.markers);
  std::erase_if(parts, [](const Markers& part) { return part.size() == 0; });
  if (parts.empty()) return std::move(threads.front().markers);
  for (Markers& part : std::span(parts).subspan(1)) parts.front().append(std::move(part));
  return std::move(parts.front());
}

Thread merged(Threads threads) {
  if (threads.size() == 1) return std::move(threads.front());
  const auto main =
      std::find_if(threads.begin(), threads.end(), [](const Thread& thread) { return thread.is_main; });
  if (main != threads.end()) std::rotate(threads.begin(), main, main + 1);

  Thread& first = threads.front();
  join_descriptions(threads);
  separate_addresses(threads);
  for (const auto member : {&Thread::samples, &Thread::js_allocations, &Thread::native_allocations})
    first.*member = merged_events(threads, member);
  first.markers = merged_markers(threads);
  for (Thread& other : std::span(threads).subspan(1)) {
    if (!other.unknown.empty()) {
      throw BadInput(fmt::format("thread {} has the unknown table {}, which merging would lose", other.name,
                                 other.unknown.front().object().key()));
    }
    first.numbers.insert(first.numbers.end(), other.numbers.begin(), other.numbers.end());
    first.windows.merge(other.windows);
    if (other.js_tracer.size() > 0) first.js_tracer.append(std::move(other.js_tracer));
  }
  first.list_windows();
  return std::move(first);
}

}  // namespace

void merge_threads(ThreadGroup& group, bool across_processes) {
  // Among the threads that they repeat, copies could no longer be left out.
  const auto process_of = [&](const Thread& thread) -> std::string {
    const ThreadCopy copy = copy_kind_of(thread);
    if (copy == ThreadCopy::kOfOneCpu) return thread.pid + " by CPU";
    return across_processes && copy == ThreadCopy::kOriginal ? "" : thread.pid;
  };
  const auto process_of_tables = [&](const StackTables& tables) {
    return tables.threads.empty() ? "" : process_of(tables.threads.front());
  };
  for (std::vector<StackTables>& stack_tables :
       grouped(std::exchange(group.stack_tables, {}), process_of_tables)) {
    StackTables& tables = group.stack_tables.emplace_back(std::move(stack_tables.front()));
    for (StackTables& other : std::span(stack_tables).subspan(1)) append_tables(tables, std::move(other));
    for (Threads& threads : grouped(std::exchange(tables.threads, {}), process_of))
      tables.threads.push_back(merged(std::move(threads)));
  }
}

}  // namespace profilt
