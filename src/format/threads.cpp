#include "format/threads.h"
#include "json/spelling.h"

namespace profilt {

std::string process_name_of(const Thread& thread) {
  const auto changed = thread.changes.find("processName");
  if (changed == thread.changes.end()) return thread.object["processName"].string();
  return changed->second ? json::unquote_lossy(changed->second()->read_all()) : "";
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
