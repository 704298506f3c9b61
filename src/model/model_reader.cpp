#include "model/model_reader.h"

#include <utility>

#include "format/functions.h"
#include "format/location.h"

namespace profilt {

static_assert(Model::kNone == kNone);

namespace {

std::uint32_t line_of(double line) {
  return line > 0 && line <= UINT32_MAX ? static_cast<std::uint32_t>(line) : 0;
}

Model::Lines lines_of(const lean::Range& range) { return {range.line, range.first_line, range.last_line}; }

}  // namespace

void FrameReader::describe_lean(Model::Function& function, std::string_view symbol) const {
  const bool is_wanted = with_declarations_ || symbol.find("spec") != std::string_view::npos;
  if (const std::optional<lean::Origin> origin = is_wanted ? lean::origin_of(symbol) : std::nullopt) {
    function.is_specialisation = !origin->site.empty();
    function.declaration = (function.is_specialisation ? origin->site : origin->function).front().plain;
    // As Lean prints a name that a macro made.
    if (const std::size_t scope = function.declaration.find("._@."); scope != std::string::npos)
      function.declaration.replace(scope, std::string::npos, "✝");
  }
  if (lean_sources_ == nullptr) return;
  const lean::Placement& placement = lean_sources_->place(symbol);
  if (!function.file.empty() && function.file == placement.function.file)
    function.lines = lines_of(placement.function.range);
  function.site = {lines_of(placement.site.range), placement.site.file};
}

std::vector<Row> FrameReader::add_functions(const Group& group, Scope& scope) {
  const std::vector<FunctionText> texts = describe_functions(scope);
  std::vector<std::string> keys = function_details(group, scope);
  const std::vector<double>& lines = scope.funcs.numbers("lineNumber");
  std::vector<Row> functions;
  for (Row row = 0; row < texts.size(); ++row) {
    const FunctionText& text = texts[row];
    Row function = static_cast<Row>(model_.functions.size());
    if (!keys.empty()) {
      for (const std::string_view part : {text.name, text.symbol, text.lib, text.file})
        keys[row].append(part).push_back('\0');
      function = functions_.try_emplace(std::move(keys[row]), function).first->second;
    }
    functions.push_back(function);
    if (function < model_.functions.size()) continue;
    Model::Function& added = model_.functions.emplace_back(Model::Function{
        std::string(text.name), std::string(text.lib), std::string(text.file), 0, {line_of(lines[row])}});

    addresses_ += is_address(text.name) ? 1U : 0U;
    if (!text.is_script && demangler_.may_be_leans(text.name)) describe_lean(added, text.symbol_or_name());
  }
  return functions;
}

std::vector<Row> FrameReader::add(const Group& group, Scope& scope, const std::vector<RuntimeCosts>& costs) {
  const std::vector<Row> functions = add_functions(group, scope);
  std::vector<Row> frames = scope.frames.indexes("func");
  const std::vector<double>& lines = scope.frames.numbers("line");
  const std::vector<double>& depths = scope.frames.numbers("inlineDepth");
  for (Row row = 0; row < frames.size(); ++row) {
    const Model::Frame frame{functions[frames[row]], line_of(lines[row]), depths[row] > 0};
    frames[row] = frames_[frame.is_inlined ? 1 : 0]
                      .try_emplace(std::uint64_t{frame.function} << 32 | frame.line, model_.frames.size())
                      .first->second;
    if (frames[row] == model_.frames.size()) model_.frames.push_back(frame);
    if (costs.empty()) continue;
    model_.runtime_costs.resize(model_.frames.size());
    add_costs(model_.runtime_costs[frames[row]], costs[row]);
  }
  return frames;
}

}  // namespace profilt
