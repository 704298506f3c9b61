#include "format/threads.h"

#include <cmath>
#include "json/spelling.h"

namespace profilt {

std::string process_name_of(const Thread& thread) {
  const auto changed = thread.changes.find("processName");
  if (changed == thread.changes.end()) return thread.object["processName"].string();
  return changed->second ? json::unquote_lossy(changed->second()->read_all()) : "";
}

void rename_thread(Thread& thread, const std::function<bool(std::string& name, bool is_process)>& change) {
  std::string process = process_name_of(thread);
  for (const auto& [key, name] : {std::pair("name", &thread.name), {"processName", &process}}) {
    const json::Value stored = thread.object[key];
    if (change(*name, name == &process) || (stored.exists() && !stored.is(json::Kind::kString)))
      thread.changes[key] = json::fixed_text(json::quoted(*name));
    // The last of a repeated key counts, and the others must not stay behind.
    if (stored.exists()) thread.changes.try_emplace(key, json::fixed_text(stored.json()));
  }
}

void join_descriptions(std::span<Thread> threads) {
  json::Changes& changes = threads.front().changes;
  for (const auto& [key, is_end] : {std::pair("registerTime", false),
                                    {"processStartupTime", false},
                                    {"unregisterTime", true},
                                    {"processShutdownTime", true}}) {
    std::set<double> times;  // Null means that the thread was still alive.
    for (const Thread& thread : threads) times.insert(thread.object[key].number().value_or(HUGE_VAL));
    if (threads.front().object[key].exists())
      changes[key] = json::fixed_text(json::number_text(is_end ? *times.rbegin() : *times.begin()));
  }
  changes["tracedValuesBuffer"] = changes["tracedObjectShapes"] = nullptr;
  for (Thread& thread : threads) thread.markers.label_with(thread.object["tid"].json());
}

Lifetime lifetime_of(const Thread& thread) {
  return {thread.object["registerTime"].number(), thread.object["unregisterTime"].number()};
}

ThreadCopy copy_kind_of(const Thread& thread) {
  // Merging puts a label before the name, and a number and zeros before a pid that is taken.
  const bool is_zero = thread.pid == "0" || thread.pid.ends_with("0000000");
  if (!is_zero || !(": " + process_name_of(thread)).ends_with(": CPU")) return ThreadCopy::kOriginal;
  return thread.name == "CPU" ? ThreadCopy::kOfAllCpus : ThreadCopy::kOfOneCpu;
}

CpuUnit cpu_unit_of(const Document& document) {
  const std::string unit = document.meta()["sampleUnits"]["threadCPUDelta"].string();
  if (unit == "ns") return {"ms", 1e-6};
  if (unit == "\u00b5s" || unit == "\u03bcs" || unit == "us") return {"ms", 1e-3};
  return unit == "variable CPU cycles" ? CpuUnit{"cycles", 1} : CpuUnit{};
}

std::size_t stack_count_of(const Document& document) {
  const auto rows_in = [](json::Value owner) { return StoredTable(owner[key_of(TableId::kStacks)]).size; };
  std::size_t count = rows_in(document.root()["shared"]);
  for (Row number = 0; number < document.thread_count(); ++number)
    count += rows_in(document.thread_alone(number).object);
  return count;
}

}  // namespace profilt
