#include "model/model_reader.h"

#include <fmt/core.h>

#include <utility>

#include "format/functions.h"
#include "format/tables/events.h"
#include "stream/bad_input.h"

namespace profilt {

static_assert(Model::kNone == kNone);

namespace {

std::uint32_t line_of(double line) {
  return line > 0 && line <= UINT32_MAX ? static_cast<std::uint32_t>(line) : 0;
}

Model::Lines lines_of(const lean::Range& range) { return {range.line, range.first_line, range.last_line}; }

}  // namespace

void ModelBuilder::describe_lean(Model::Function& function, std::string_view symbol,
                                 bool with_declaration) const {
  const bool is_wanted = with_declaration || symbol.find("spec") != std::string_view::npos;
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

std::vector<Row> ModelBuilder::add_functions(const Group& group, Scope& scope, bool with_declarations) {
  const std::vector<FunctionText> texts = describe_functions(scope);
  std::vector<std::string> keys = function_details(group, scope);
  const std::vector<double>& lines = scope.funcs.numbers("lineNumber");
  std::vector<Row> functions;
  for (Row row = 0; row < texts.size(); ++row) {
    const auto& [name, lib, file, symbol, is_script] = texts[row];
    Row function = static_cast<Row>(model.functions.size());
    if (!keys.empty()) {
      keys[row].append(name).append(1, '\0').append(lib).append(1, '\0').append(file);
      function = functions_.try_emplace(std::move(keys[row]), function).first->second;
    }
    if (function == model.functions.size()) {
      model.functions.push_back(
          {std::string(name), std::string(lib), std::string(file), 0, {line_of(lines[row])}});
      describe_lean(model.functions.back(), texts[row].symbol_or_name(), with_declarations);
    }
    functions.push_back(function);
  }
  std::vector<Row> by_frame = scope.frames.indexes("func");
  for (Row& row : by_frame) row = functions[row];
  return by_frame;
}

std::vector<Model::Thread> ModelBuilder::read_threads(Scope& scope) {
  std::vector<Model::Thread> threads;
  for (Thread& thread : scope.threads) {
    const std::vector<Row>& stacks = thread.samples.indexes("stack");
    const std::vector<double> weights = weights_of(thread.samples);
    Model::Thread read{thread.name, {}};
    for (Row row = 0; row < stacks.size(); ++row) {
      if (stacks[row] != kNone) read.samples.push_back({stacks[row], weights[row]});
    }
    const std::string unit = unit_of(thread.samples);
    if (!read.samples.empty() && !std::exchange(unit_known_, true)) model.unit = unit;
    if (read.samples.empty() || unit == model.unit) {
      threads.push_back(std::move(read));
    } else {
      notes_.push_back(
          fmt::format("thread {} is left out: it counts {}, not {}", thread.name, unit, model.unit));
    }
  }
  return threads;
}

void ModelBuilder::add(const Group& group, Scope& scope, const std::vector<RuntimeCosts>& costs) {
  std::vector<Row> frames = add_functions(group, scope, true);
  const std::vector<double>& lines = scope.frames.numbers("line");
  for (Row row = 0; row < frames.size(); ++row) {
    const Model::Frame frame{frames[row], line_of(lines[row])};
    frames[row] = frames_.try_emplace(std::uint64_t{frame.function} << 32 | frame.line, model.frames.size())
                      .first->second;
    if (frames[row] == model.frames.size()) model.frames.push_back(frame);
    if (costs.empty()) continue;
    model.runtime_costs.resize(model.frames.size());
    add_costs(model.runtime_costs[frames[row]], costs[row]);
  }

  if (model.stacks.size() + scope.stacks.size() >= kNone)
    throw BadInput("it has over 4 billion stacks; use --thread or --range");
  const std::vector<Row>& parents = scope.stacks.indexes("prefix");
  std::vector<Row> stacks = std::move(scope.stacks.edit_indexes("frame"));
  for (Row row = 0; row < stacks.size(); ++row) {
    const Model::Stack stack{parents[row] == kNone ? kNone : stacks[parents[row]], frames[stacks[row]]};
    stacks[row] = stacks_.find_or_add(stack.parent, stack.frame);
    if (stacks[row] == model.stacks.size()) model.stacks.push_back(stack);
  }
  for (Model::Thread& thread : read_threads(scope)) {
    for (Model::Sample& sample : thread.samples) sample.stack = stacks[sample.stack];
    model.threads.push_back(std::move(thread));
  }
}

}  // namespace profilt
