#include "passes/minify.h"

namespace profilt {

void drop_empty_threads(ThreadGroup& group, const std::function<bool(const Thread&)>& needed) {
  for (StackTables& tables : group.stack_tables) {
    std::erase_if(tables.threads, [&](const Thread& thread) { return thread.empty() && !needed(thread); });
  }
  group.drop_idle_tables();
}

}  // namespace profilt
