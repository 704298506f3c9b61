#include "model/grouping.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "passes/runtime.h"

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

Model::Function group_of(const Model& model, const Model::Frame& frame, Grouping grouping) {
  const Model::Function& function = model.functions[frame.function];
  const Model::Place place = place_of(model, frame);
  const std::string file =
      place.file.empty() ? "" : std::filesystem::path(place.file).lexically_normal().string();
  if (grouping == Grouping::kLibrary)
    return {function.lib.empty() ? "(no library)" : function.lib, function.lib};
  if (grouping == Grouping::kFile)
    return file.empty()
               ? Model::Function{function.lib.empty() ? "(no file)" : "(no file in " + function.lib + ')',
                                 function.lib}
               : Model::Function{file, "", file};
  if (grouping == Grouping::kLine) {
    if (place.line == 0 || file.empty()) return {function.name, function.lib};
    return {.name = fmt::format("{}:{}", file, place.line), .file = file, .lines = {place.line}};
  }
  if (function.declaration.empty()) {
    Model::Function group = function;
    group.name = without_instantiation(function.name);
    return group;
  }
  const Model::Lines& lines = function.is_specialisation ? function.site : function.lines;
  return {
      .name = function.declaration, .lib = function.lib, .file = lines.line != 0 ? file : "", .lines = lines};
}

}  // namespace

Model::Place place_of(const Model& model, const Model::Frame& frame) {
  const Model::Function& function = model.functions[frame.function];
  const bool counts_for_site =
      !function.site.file.empty() || (function.is_specialisation && function.file.ends_with(".lean"));
  return counts_for_site
             ? function.site
             : Model::Place{{frame.line, function.lines.first, function.lines.last}, function.file};
}

bool has_leans_header(const Model& model) {
  return std::any_of(model.functions.begin(), model.functions.end(),
                     [](const Model::Function& function) { return is_leans_header(function.file); });
}

void fold_leans_header(Model& model) {
  const auto function_at = [&](const Model::Stack& stack) -> const Model::Function& {
    return model.functions[model.frames[stack.frame].function];
  };
  for (Model::Stack& stack : model.stacks) {
    if (stack.parent == Model::kNone || !is_leans_header(function_at(stack).file)) continue;
    const Model::Function& caller = function_at(model.stacks[stack.parent]);
    if (!caller.declaration.empty() || caller.file.ends_with(".lean"))
      stack.frame = model.stacks[stack.parent].frame;
  }
}

std::string without_instantiation(std::string_view name) {
  // Parameters come last, but for qualifiers. A local class or a literal has its function's before "::".
  std::string_view head = name;
  if (const std::size_t close = name.rfind(')');
      close != kNowhere && name.find_first_of(":>", close) == kNowhere) {
    std::size_t open = close;
    for (int depth = 1; depth > 0 && open > 0;) {
      --open;
      depth += name[open] == ')' ? 1 : name[open] == '(' ? -1 : 0;
    }
    head = name.substr(0, open);
  }
  std::string kept;
  int depth = 0;
  for (std::size_t i = 0; i < head.size(); ++i) {
    const char c = head[i];
    // Rust's "<T as Trait>::f" opens with a bracket that holds no arguments.
    const bool opens = c == '<' && i > 0 && head[i - 1] != '.' && !head.substr(0, i).ends_with("operator") &&
                       !head.substr(0, i).ends_with("operator<");
    if (!opens && depth == 0) kept += c;
    depth += opens ? 1 : depth > 0 && c == '>' && head[i - 1] != '-' ? -1 : 0;
  }
  if (kept == head || depth > 0) return std::string(name);
  kept.erase(kept.find_last_not_of(": ") + 1);
  // A template function's name starts with its return type. The search stops at "(anonymous namespace)".
  const std::size_t space = kept.rfind(' ', std::min(kept.find_first_of("(<{"), kept.find("operator")));
  return kept.substr(space + 1);
}

void regroup(Model& model, Grouping grouping) {
  if (grouping == Grouping::kFunction) return;
  if (has_leans_header(model)) fold_leans_header(model);
  std::vector<Model::Function> groups;
  std::map<std::tuple<std::string, std::string, std::string, std::uint32_t, Model::Index>, Model::Index>
      numbers;
  for (Model::Frame& frame : model.frames) {
    Model::Function group = group_of(model, frame, grouping);
    // Two static functions of one name stay two.
    const Model::Function& function = model.functions[frame.function];
    const bool is_itself =
        grouping == Grouping::kDeclaration && function.declaration.empty() && group.name == function.name;
    if (!is_itself) group.calls = 0;
    frame.function = numbers
                         .try_emplace({group.name, group.lib, group.file, group.lines.line,
                                       is_itself ? frame.function : Model::kNone},
                                      groups.size())
                         .first->second;
    if (frame.function == groups.size()) groups.push_back(std::move(group));
  }
  model.functions = std::move(groups);
}

}  // namespace profilt
