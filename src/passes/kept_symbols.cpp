#include "passes/kept_symbols.h"

#include <unordered_map>

#include "demangle/lean/lean_symbol.h"
#include "format/functions.h"
#include "format/name_uses.h"

namespace profilt {

void keep_lean_symbols(Scope& scope, const Demangler& demangler) {
  const std::vector<Row>& names = scope.funcs.indexes("name");
  const std::vector<double>& scripts = scope.funcs.numbers("isJS");
  std::vector<std::string>* symbols = nullptr;
  for (Row func = 0; demangler.folds_lean() && func < names.size(); ++func) {
    const std::string& name = scope.strings()[names[func]];
    if (scripts[func] == 1 || !lean::has_symbol_prefix(name)) continue;
    if (symbols == nullptr) symbols = &edit_kept_symbols(scope);
    (*symbols)[func] = name;
  }
}

bool restore_lean_symbols(Scope& scope, const Demangler& demangler) {
  std::vector<std::pair<Row, std::string>> restored;
  const std::vector<FunctionText> functions = describe_functions(scope);
  for (Row func = 0; func < functions.size(); ++func) {
    const FunctionText& function = functions[func];
    if (std::string readable; function.symbol != function.name &&
                              demangler.append(function.symbol, readable) &&
                              (function.is_script || readable != function.name))
      restored.emplace_back(func, function.symbol);
  }
  for (const auto& [func, symbol] : restored)
    scope.funcs.edit_indexes("name")[func] = scope.strings().add(symbol);
  return !restored.empty();
}

RowMask part_script_names(Group& group, const Demangler& demangler) {
  Strings& strings = group.texts->strings;
  NameUses uses;
  for (Scope& scope : group.scopes) {
    const std::vector<Row>& names = scope.funcs.indexes("name");
    const std::vector<double>& scripts = scope.funcs.numbers("isJS");
    for (Row func = 0; func < names.size(); ++func)
      (scripts[func] == 1 ? uses.by_scripts : uses.by_others).add(names[func]);
  }
  RowMask marked(strings.size());
  std::unordered_map<Row, Row> copies;
  for (Row row = 0; row < marked.size(); ++row) {
    marked[row] = uses.only_by_scripts(row);
    if (uses.by_scripts.has(row) && uses.by_others.has(row) && demangler.reads_as_lean(strings[row]))
      copies[row] = strings.add_new(strings[row]);
  }
  marked.resize(strings.size(), true);
  for (Scope& scope : group.scopes) {
    for (Row func = 0; !copies.empty() && func < scope.funcs.size(); ++func) {
      const auto copy = copies.find(scope.funcs.indexes("name")[func]);
      if (copy != copies.end() && scope.funcs.numbers("isJS")[func] == 1)
        scope.funcs.edit_indexes("name")[func] = copy->second;
    }
  }
  return marked;
}

}  // namespace profilt
