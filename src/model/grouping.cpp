#include "model/grouping.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/cut_off.h"
#include "passes/runtime.h"
#include "text/name_parts.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

Model::Index folded_frame(const Model& model, Model::Index callers_frame, Model::Index frame) {
  if (!is_leans_header(model.functions[model.frames[frame].function].file)) return frame;
  const Model::Function& caller = model.functions[model.frames[callers_frame].function];
  return !caller.declaration.empty() || caller.file.ends_with(".lean") ? callers_frame : frame;
}

Model::Function group_of(const Model& model, const Model::Frame& frame, Grouping grouping) {
  const Model::Function& function = model.functions[frame.function];
  if (is_cut_off_root(function)) return function;
  const Model::Place place = place_of(model, frame);
  const std::string file = normal_path(place.file);
  if (grouping == Grouping::kLibrary)
    return {function.lib.empty() ? "(no library)" : function.lib, function.lib};
  if (grouping == Grouping::kFile)
    return file.empty()
               ? Model::Function{function.lib.empty() ? "(no file)" : "(no file in " + function.lib + ')',
                                 function.lib}
               : Model::Function{file, "", file};
  if (grouping == Grouping::kLine) {
    if (place.line == 0 || file.empty()) return {function.name, function.lib};
    return {.name = fmt::format("{}:{}", file, place.line),
            .file = file,
            .lines = {place.line},
            .declaration = file.ends_with(".lean") ? function.declaration : ""};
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
  for (Model::Stack& stack : model.stacks) {
    if (stack.parent != Model::kNone)
      stack.frame = folded_frame(model, model.stacks[stack.parent].frame, stack.frame);
  }
}

Key Groups::key_of(const Model& model, const Model::Frame& frame) {
  if (grouping_ == Grouping::kFunction) return frame.function;
  const Model::Function& function = model.functions[frame.function];
  has_leans_header_ |= is_leans_header(function.file);
  Model::Function group = group_of(model, frame, grouping_);
  // Two static functions of one name stay two.
  const bool is_itself =
      grouping_ == Grouping::kDeclaration && function.declaration.empty() && group.name == function.name;
  if (!is_itself) group.calls = 0;
  // Merged builds may have a declaration on different lines. Only macros make namesakes within a file.
  const bool is_unique =
      grouping_ == Grouping::kDeclaration && !function.declaration.empty() && !group.name.ends_with("✝");
  const auto [entry, added] =
      keys_.try_emplace({group.name, group.lib, group.file, is_unique ? 0 : group.lines.line,
                         is_itself ? frame.function : Model::kNone},
                        groups_.size());
  if (added) groups_.push_back(std::move(group));
  return entry->second;
}

void Groups::extend(const Model& model) {
  while (key_of_frame_.size() < model.frames.size())
    key_of_frame_.push_back(key_of(model, model.frames[key_of_frame_.size()]));
}

SampleBatch Groups::take_in(const SampleBatch& batch) {
  extend(batch.model);
  if (!has_leans_header_) return batch;
  std::vector<Model::Index>& frames = folded_frames_;
  frames.assign(batch.frames.begin(), batch.frames.end());
  for (std::size_t stack = 0; stack < frames.size(); ++stack) {
    if (const Model::Index parent = batch.parents[stack]; parent != Model::kNone)
      frames[stack] = folded_frame(batch.model, frames[parent], frames[stack]);
  }
  return {batch.model, batch.parents, frames, batch.threads, batch.tally};
}

void regroup(Model& model, Grouping grouping) {
  if (grouping == Grouping::kFunction) return;
  if (has_leans_header(model)) fold_leans_header(model);
  Groups groups(grouping);
  groups.extend(model);
  for (std::size_t frame = 0; frame < model.frames.size(); ++frame)
    model.frames[frame].function = groups.key_of_frame()[frame];
  model.functions = groups.functions(model);

  std::vector<Model::Index> entry(model.stacks.size());  // The outermost of a run of calls within a group.
  const auto group = [&](Model::Index stack) { return model.frames[model.stacks[stack].frame].function; };
  for (Model::Index stack = 0; stack < entry.size(); ++stack) {
    Model::Index& parent = model.stacks[stack].parent;
    if (parent != Model::kNone) parent = entry[parent];
    entry[stack] = parent != Model::kNone && group(parent) == group(stack) ? parent : stack;
  }
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) sample.stack = entry[sample.stack];
  }
}

}  // namespace profilt
