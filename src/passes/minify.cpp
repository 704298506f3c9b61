#include "passes/minify.h"

#include "passes/lean_functions.h"

namespace profilt {

void drop_empty_threads(Group& group, const std::function<bool(const Thread&)>& needed) {
  for (Scope& scope : group.scopes) {
    std::erase_if(scope.threads, [&](const Thread& thread) { return thread.empty() && !needed(thread); });
  }
  group.drop_idle_scopes();
}

std::uint64_t demangle_strings(Group& group, const Demangler& demangler) {
  Strings& strings = group.texts->strings;
  const RowMask of_scripts = part_script_names(group, demangler);
  std::uint64_t count = 0;
  for (Row row = 0; row < strings.size(); ++row) {
    std::string readable;
    if (!strings.is_exact(row) || !demangler.append(strings[row], readable, of_scripts[row])) continue;
    strings.set(row, std::move(readable));
    ++count;
  }
  return count;
}

}  // namespace profilt
