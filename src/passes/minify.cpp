#include "passes/minify.h"

namespace profilt {

void drop_empty_threads(Group& group, const std::function<bool(const Thread&)>& needed) {
  for (Scope& scope : group.scopes) {
    std::erase_if(scope.threads, [&](const Thread& thread) { return thread.empty() && !needed(thread); });
  }
  group.drop_idle_scopes();
}

}  // namespace profilt
