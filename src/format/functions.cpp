#include "format/functions.h"
#include "json/spelling.h"

#include <algorithm>

namespace profilt {
namespace {

Row follow(const std::vector<Row>& column, Row row) { return row == kNone ? kNone : column[row]; }

}  // namespace

std::vector<FunctionText> describe_functions(Scope& scope) {
  Table& funcs = scope.funcs;
  const Strings& strings = scope.strings();
  const std::vector<Row>& names = funcs.indexes("name");
  const std::vector<Row>& resources = funcs.indexes("resource");
  const std::vector<Row>& resource_names = scope.resources.indexes("name");
  std::vector<Row> files = funcs.indexes(funcs.has("source") ? "source" : "fileName");
  if (funcs.has("source")) {
    const std::vector<Row>& file_names = scope.texts->sources.indexes("filename");
    for (Row& file : files) file = follow(file_names, file);
  }

  const std::vector<double>& scripts = funcs.numbers("isJS");
  std::vector<FunctionText> texts;
  texts.reserve(funcs.size());
  for (Row row = 0; row < funcs.size(); ++row) {
    texts.push_back({strings[names[row]], strings[follow(resource_names, resources[row])],
                     strings[files[row]], strings.symbol(names[row]), scripts[row] == 1});
  }
  return texts;
}

std::vector<std::string> function_details(const Group& group, Scope& scope) {
  if (group.shares_tables) return {};
  std::vector<std::string> details(scope.funcs.size());
  const auto add = [&](Row row, Row value) {
    details[row].append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const std::string_view column : {"isJS", "relevantForJS", "lineNumber", "columnNumber"}) {
    const std::vector<double>& values = scope.funcs.numbers(column);
    for (Row row = 0; row < values.size(); ++row) {
      values[row] >= 1 && values[row] < kNone ? add(row, static_cast<Row>(values[row])) : void();
      details[row] += ',';
    }
  }
  const std::vector<Row>& names = scope.funcs.indexes("name");
  for (Row row = 0; group.shares_strings && row < names.size(); ++row) add(row, names[row]);
  return details;
}

void adopt_lean_symbols(Scope& scope) {
  const ColumnSpec* const column = scope.funcs.find("leanSymbol");
  if (column == nullptr) return;
  Strings& strings = scope.strings();
  Cells symbols(scope.funcs.rows(), column, column->key());
  for (Row& name : scope.funcs.edit_indexes("name")) {
    const std::string_view cell = symbols.next();
    const std::string symbol = cell.starts_with('"') ? json::unquote_lossy(cell) : "";
    if (!symbol.empty() && symbol != strings[name]) name = strings.add(strings.whole(name), symbol);
  }
  scope.funcs.remove(column->name);
}

Row FunctionAdder::add(const FunctionText& text) {
  constexpr double kLibrary = 1;
  Strings& strings = scope_.strings();
  Table& funcs = scope_.funcs;
  const Row func = funcs.add_row();
  funcs.edit_indexes("name")[func] = strings.add(std::string(text.name), text.symbol);
  if (text.is_script) funcs.edit_numbers("isJS")[func] = 1;
  files_.set(funcs, func, std::string(text.file));
  if (text.lib.empty()) return func;
  const auto [resource, fresh] =
      resources_.try_emplace(strings.add(std::string(text.lib)), scope_.resources.size());
  if (fresh) {
    scope_.resources.add_row();
    scope_.resources.edit_indexes("name").back() = resource->first;
    scope_.resources.edit_numbers("type").back() = kLibrary;
  }
  funcs.edit_indexes("resource")[func] = resource->second;
  return func;
}

std::vector<Row> libraries_of_frames(Scope& scope) {
  if (scope.frames.has("lib")) return scope.frames.indexes("lib");
  std::vector<Row> rows = scope.frames.indexes("func");
  const std::vector<Row>& resources = scope.funcs.indexes("resource");
  const std::vector<Row>& libs = scope.resources.indexes("lib");
  for (Row& row : rows) row = follow(libs, resources[row]);
  return rows;
}

void inherit_categories(Scope& scope) {
  if (!scope.will_be_written || !scope.stacks.has("category") || !scope.frames.has("category")) return;
  const std::vector<Row>& own = scope.frames.indexes("category");
  if (std::find(own.begin(), own.end(), kNone) == own.end()) return;
  const std::vector<Row>& frames = scope.stacks.indexes("frame");
  const std::vector<Row>& parents = scope.stacks.indexes("prefix");
  std::vector<Row>& categories = scope.stacks.edit_indexes("category");
  std::vector<double>& subcategories = scope.stacks.edit_numbers("subcategory");
  for (Row row = 0; row < frames.size(); ++row) {
    if (own[frames[row]] != kNone || parents[row] == kNone) continue;
    categories[row] = categories[parents[row]];
    subcategories[row] = subcategories[parents[row]];
  }
}

SourceFiles::SourceFiles(Texts& texts) : texts_(texts) {
  if (!texts.sources.has("filename")) return;
  const std::vector<Row>& names = texts.sources.indexes("filename");
  for (Row row = 0; row < names.size(); ++row) sources_.try_emplace(texts.strings[names[row]], row);
}

void SourceFiles::set(Table& funcs, Row func, const std::string& file) {
  const std::string_view column = funcs.has("fileName") ? "fileName" : "source";
  if (file.empty() && funcs.indexes(column)[func] == kNone) return;
  if (file.empty() || column == "fileName") {
    funcs.edit_indexes(column)[func] = file.empty() ? kNone : texts_.strings.add(file);
    return;
  }
  const auto [source, fresh] = sources_.try_emplace(file, kNone);
  if (fresh) source->second = texts_.sources.add_row();
  if (fresh && source->second != kNone)
    texts_.sources.edit_indexes("filename")[source->second] = texts_.strings.add(file);
  funcs.edit_indexes(column)[func] = source->second;
}

}  // namespace profilt
