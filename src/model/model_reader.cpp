#include "model/model_reader.h"

#include <utility>

#include "format/functions.h"
#include "format/location.h"

namespace profilt {

static_assert(Model::kNone == kNone);

std::vector<Row> FrameReader::add_functions(const ThreadGroup& group, StackTables& tables) {
  const std::vector<FunctionText> texts = describe_functions(tables);
  const std::vector<std::string> details = function_details(group, tables);
  const std::vector<double>& lines = tables.funcs.numbers(column::kLineNumber);
  const std::vector<Row>& site_files = tables.funcs.indexes(column::kLeanSiteFile);
  const std::vector<double>& site_lines = tables.funcs.numbers(column::kLeanSiteLine);
  std::vector<Row> functions;
  std::string key;
  for (Row row = 0; row < texts.size(); ++row) {
    const FunctionText& text = texts[row];
    Row function = static_cast<Row>(model_.functions.size());
    if (!details.empty()) {
      key = details[row];
      for (const std::string_view part : {text.name, text.symbol, text.lib, text.file})
        key.append(part).push_back('\0');
      function = functions_.try_emplace(key, function).first->second;
    }
    functions.push_back(function);
    if (function < model_.functions.size()) continue;
    Model::Function& added = model_.functions.emplace_back(Model::Function{
        std::string(text.name), std::string(text.lib), std::string(text.file), 0, {line_of(lines[row])}});

    addresses_ += is_address(text.name) ? 1U : 0U;
    if (site_files[row] != kNone)
      added.site = {{line_of(site_lines[row])}, tables.strings()[site_files[row]]};
    if (!text.is_script && demangler_.may_be_leans(text.name))
      declarations_.describe(added, text.symbol_or_name());
  }
  return functions;
}

std::vector<Row> FrameReader::add(const ThreadGroup& group, StackTables& tables) {
  const std::vector<Row> functions = add_functions(group, tables);
  std::vector<Row> frames = tables.frames.indexes(column::kFunc);
  const std::vector<double>& lines = tables.frames.numbers(column::kLine);
  const std::vector<double>& depths = tables.frames.numbers(column::kInlineDepth);
  for (Row row = 0; row < frames.size(); ++row) {
    const Model::Frame frame{functions[frames[row]], line_of(lines[row]), depths[row] > 0};
    frames[row] = frames_[frame.is_inlined ? 1 : 0]
                      .try_emplace(std::uint64_t{frame.function} << 32 | frame.line, model_.frames.size())
                      .first->second;
    if (frames[row] == model_.frames.size()) model_.frames.push_back(frame);
  }
  return frames;
}

}  // namespace profilt
