#include "passes/lean_functions.h"

#include <cmath>

#include "format/functions.h"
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

}  // namespace profilt
