#include "passes/lean_functions.h"

#include <cmath>
#include <unordered_map>

#include "demangle/lean/lean_symbol.h"
#include "format/functions.h"
#include "format/name_uses.h"
#include "json/spelling.h"

namespace profilt {
namespace {

bool set_number(Table& table, std::string_view column, Row row, double value) {
  const double old = table.numbers(column)[row];
  if (old == value || (std::isnan(old) && std::isnan(value))) return false;
  table.edit_numbers(column)[row] = value;
  return true;
}

bool may_be_leans(std::string_view file) {
  return file.empty() || file.ends_with(".c") || file.ends_with(".lean");
}

}  // namespace

bool place_lean_functions(Scope& scope, lean::Sources& sources) {
  const std::vector<FunctionText> functions = describe_functions(scope);
  const std::vector<Row>& funcs = scope.frames.indexes("func");
  std::vector<const lean::Placement*> placements(functions.size());
  for (const Row func : funcs) {
    if (placements[func] == nullptr && !functions[func].is_script && may_be_leans(functions[func].file))
      placements[func] = &sources.place(functions[func].symbol_or_name());
  }
  bool changed = false;
  std::vector<Row> moved;
  std::vector<double> lines(functions.size());
  for (Row func = 0; func < functions.size(); ++func) {
    if (placements[func] == nullptr) continue;
    const lean::Place& place = placements[func]->function;
    // A file keeps the lines that were right when it was recorded. A view would show them in today's text.
    const bool is_outdated =
        placements[func]->is_stale && !scope.will_be_written && functions[func].file.ends_with(".lean");
    if (place.file.empty() && !is_outdated) continue;
    lines[func] = place.file.empty() ? json::kNull : place.range.line;
    changed |= set_number(scope.funcs, "lineNumber", func, lines[func]);
    if (functions[func].file != place.file) moved.push_back(func);
  }
  SourceFiles files(*scope.texts);
  for (const Row func : moved) files.set(scope.funcs, func, placements[func]->function.file);
  for (Row frame = 0; frame < funcs.size(); ++frame) {
    if (lines[funcs[frame]] != 0) changed |= set_number(scope.frames, "line", frame, lines[funcs[frame]]);
  }
  return changed || !moved.empty();
}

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
