#include "passes/naming.h"

#include "passes/kept_symbols.h"
#include "passes/lean_functions.h"
#include "passes/symbolicate/symbolicate.h"

namespace profilt {

bool name_functions(Group& group, const Naming& naming) {
  if (naming.demangler == nullptr) return false;
  bool changed = naming.symbols != nullptr;
  if (naming.symbols != nullptr) symbolicate(group, *naming.symbols, *naming.demangler);
  for (Scope& scope : group.scopes) {
    if (naming.demangler->wants_lean_symbols()) changed |= restore_lean_symbols(scope, *naming.demangler);
    if (scope.will_be_written) keep_lean_symbols(scope, *naming.demangler);
    if (naming.lean_sources != nullptr) changed |= place_lean_functions(scope, *naming.lean_sources);
  }
  return changed;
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
