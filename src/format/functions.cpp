#include "format/functions.h"
#include "json/spelling.h"

#include <algorithm>

namespace profilt {
namespace {

Row follow(const std::vector<Row>& column, Row row) { return row == kNone ? kNone : column[row]; }

}  // namespace

std::vector<FunctionText> describe_functions(StackTables& tables) {
  Table& funcs = tables.funcs;
  const Strings& strings = tables.strings();
  const std::vector<Row>& names = funcs.indexes(column::kName);
  const std::vector<Row>& resources = funcs.indexes(column::kResource);
  const std::vector<Row>& resource_names = tables.resources.indexes(column::kName);
  std::vector<Row> files = funcs.indexes(funcs.has(column::kSource) ? column::kSource : column::kFileName);
  if (funcs.has(column::kSource)) {
    const std::vector<Row>& file_names = tables.texts->sources.indexes(column::kFilename);
    for (Row& file : files) file = follow(file_names, file);
  }

  const std::vector<double>& scripts = funcs.numbers(column::kIsJs);
  std::vector<FunctionText> texts;
  texts.reserve(funcs.size());
  for (Row row = 0; row < funcs.size(); ++row) {
    texts.push_back({strings[names[row]], strings[follow(resource_names, resources[row])],
                     strings[files[row]], strings.symbol(names[row]), scripts[row] == 1});
  }
  return texts;
}

std::vector<std::string> function_details(const ThreadGroup& group, StackTables& tables) {
  if (group.shares_tables) return {};
  std::vector<std::string> details(tables.funcs.size());
  const auto add = [&](Row row, Row value) {
    details[row].append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const NumberColumn column :
       {column::kIsJs, column::kRelevantForJs, column::kLineNumber, column::kColumnNumber}) {
    const std::vector<double>& values = tables.funcs.numbers(column);
    for (Row row = 0; row < values.size(); ++row) {
      if (values[row] >= 1 && values[row] < kNone) add(row, static_cast<Row>(values[row]));
      details[row] += ',';
    }
  }
  const std::vector<Row>& names = tables.funcs.indexes(column::kName);
  for (Row row = 0; group.shares_strings && row < names.size(); ++row) add(row, names[row]);
  return details;
}

void adopt_lean_symbols(StackTables& tables) {
  const ColumnSpec* const column = tables.funcs.find(column::kLeanSymbol);
  if (column == nullptr) return;
  Strings& strings = tables.strings();
  Cells symbols(tables.funcs.rows(), column, column->key());
  for (Row& name : tables.funcs.edit_indexes(column::kName)) {
    const std::string symbol = json::string_in(symbols.next());
    if (!symbol.empty() && symbol != strings[name]) name = strings.add(strings.whole(name), symbol);
  }
  tables.funcs.remove(column->name);
}

Row FunctionAdder::add(const FunctionText& text) {
  constexpr double kLibrary = 1;
  Strings& strings = tables_.strings();
  Table& funcs = tables_.funcs;
  const Row func = funcs.add_row();
  funcs.edit_indexes(column::kName)[func] = strings.add(std::string(text.name), text.symbol);
  if (text.is_script) funcs.edit_numbers(column::kIsJs)[func] = 1;
  files_.set(funcs, func, std::string(text.file));
  if (text.lib.empty()) return func;
  const auto [resource, fresh] =
      resources_.try_emplace(strings.add(std::string(text.lib)), tables_.resources.size());
  if (fresh) {
    tables_.resources.add_row();
    tables_.resources.edit_indexes(column::kName).back() = resource->first;
    tables_.resources.edit_numbers(column::kType).back() = kLibrary;
  }
  funcs.edit_indexes(column::kResource)[func] = resource->second;
  return func;
}

std::vector<Row> libraries_of_frames(StackTables& tables) {
  if (tables.frames.has(column::kLib)) return tables.frames.indexes(column::kLib);
  std::vector<Row> rows = tables.frames.indexes(column::kFunc);
  const std::vector<Row>& resources = tables.funcs.indexes(column::kResource);
  const std::vector<Row>& libs = tables.resources.indexes(column::kLib);
  for (Row& row : rows) row = follow(libs, resources[row]);
  return rows;
}

void inherit_categories(StackTables& tables) {
  if (!tables.will_be_written || !tables.stacks.has(column::kCategory) ||
      !tables.frames.has(column::kCategory))
    return;
  const std::vector<Row>& own = tables.frames.indexes(column::kCategory);
  if (std::find(own.begin(), own.end(), kNone) == own.end()) return;
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  std::vector<Row>& categories = tables.stacks.edit_indexes(column::kCategory);
  std::vector<double>& subcategories = tables.stacks.edit_numbers(column::kSubcategory);
  for (Row row = 0; row < frames.size(); ++row) {
    if (own[frames[row]] != kNone || parents[row] == kNone) continue;
    categories[row] = categories[parents[row]];
    subcategories[row] = subcategories[parents[row]];
  }
}

SourceFiles::SourceFiles(TextTables& texts) : texts_(texts) {
  if (!texts.sources.has(column::kFilename)) return;
  const std::vector<Row>& names = texts.sources.indexes(column::kFilename);
  for (Row row = 0; row < names.size(); ++row) sources_.try_emplace(texts.strings[names[row]], row);
}

void SourceFiles::set(Table& funcs, Row func, const std::string& file) {
  const bool has_names = funcs.has(column::kFileName);
  const IndexColumn column = has_names ? column::kFileName : column::kSource;
  if (file.empty() && funcs.indexes(column)[func] == kNone) return;
  if (file.empty() || has_names) {
    funcs.edit_indexes(column)[func] = file.empty() ? kNone : texts_.strings.add(file);
    return;
  }
  const auto [source, fresh] = sources_.try_emplace(file, kNone);
  if (fresh) source->second = texts_.sources.add_row();
  if (fresh && source->second != kNone)
    texts_.sources.edit_indexes(column::kFilename)[source->second] = texts_.strings.add(file);
  funcs.edit_indexes(column)[func] = source->second;
}

}  // namespace profilt
