#include "passes/lean_functions.h"

#include <utility>
#include <vector>

#include "format/functions.h"

namespace profilt {
namespace {

bool set_number(Table& table, NumberColumn column, Row row, double value) {
  if (table.numbers(column)[row] == value) return false;
  table.edit_numbers(column)[row] = value;
  return true;
}

bool may_be_leans(std::string_view file) {
  return file.empty() || file.ends_with(".c") || file.ends_with(".lean");
}

/// The declaration at a site need have no frame, so only this keeps its place once the sources have changed.
bool keep_sites(StackTables& tables, const std::vector<const lean::Placement*>& placements) {
  std::vector<Row> files = tables.funcs.indexes(column::kLeanSiteFile);
  std::vector<double> lines = tables.funcs.numbers(column::kLeanSiteLine);
  bool changed = false;
  for (Row func = 0; func < placements.size(); ++func) {
    if (placements[func] == nullptr || placements[func]->site.file.empty()) continue;
    const lean::Place& site = placements[func]->site;
    if (files[func] != kNone && tables.strings()[files[func]] == site.file && lines[func] == site.range.line)
      continue;
    files[func] = tables.strings().add(site.file);
    lines[func] = site.range.line;
    changed = true;
  }
  if (!changed) return false;
  tables.funcs.put(column::kLeanSiteFile, std::move(files));
  tables.funcs.put(column::kLeanSiteLine, std::move(lines));
  return true;
}

}  // namespace

bool place_lean_functions(StackTables& tables, lean::Sources& sources) {
  const std::vector<FunctionText> functions = describe_functions(tables);
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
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
    if (place.file.empty()) {
      if (functions[func].file.ends_with(".lean")) sources.excuse(place);
      continue;
    }
    lines[func] = place.range.line;
    changed |= set_number(tables.funcs, column::kLineNumber, func, lines[func]);
    if (functions[func].file != place.file) moved.push_back(func);
  }
  SourceFiles files(*tables.texts);
  for (const Row func : moved) files.set(tables.funcs, func, placements[func]->function.file);
  for (Row frame = 0; frame < funcs.size(); ++frame) {
    if (lines[funcs[frame]] != 0)
      changed |= set_number(tables.frames, column::kLine, frame, lines[funcs[frame]]);
  }
  if (tables.will_be_written) changed |= keep_sites(tables, placements);
  return changed || !moved.empty();
}

}  // namespace profilt
