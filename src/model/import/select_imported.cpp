#include "model/import/select_imported.h"

#include "format/functions.h"
#include "model/call_tree.h"

namespace profilt {

// The passes work on tables, so the model is put into some. Its functions and frames keep their numbers.
Loaded select_from(Model model, const Selection& selection, const DemangleOptions& names) {
  if (selection.has_range()) throw BadInput("it does not say when things happened, so --range cannot apply");
  const double before = magnitude_of(model.threads);
  if (selection.is_everything()) {
    const double whole = has_negative_weights(model.threads) ? whole_of(model) : before;
    return {std::move(model), whole, before, before};
  }

  Group group{kOldestEditable, true, true, {}, empty_texts(kOldestEditable)};
  Scope& scope = group.scopes.emplace_back(empty_scope(*group.texts, kOldestEditable));
  scope.will_be_written = false;
  for (const Model::Function& function : model.functions)
    add_function(scope, {function.name, function.lib, function.file});
  for (const Model::Frame& frame : model.frames) {
    const Row row = scope.frames.add_row();
    scope.frames.edit_indexes("func")[row] = frame.function;
  }
  for (const Model::Stack& stack : model.stacks) {
    const Row row = scope.stacks.add_row();
    scope.stacks.edit_indexes("frame")[row] = stack.frame;
    scope.stacks.edit_indexes("prefix")[row] = stack.parent;
  }
  for (const Model::Thread& source : model.threads) {
    Thread& thread = scope.threads.emplace_back(empty_thread(kOldestEditable));
    thread.name = source.name;
    thread.samples = Table(TableId::kSamples, kOldestEditable);
    for (const Model::Sample& sample : source.samples) {
      const Row row = thread.samples.add_row();
      thread.samples.edit_indexes("stack")[row] = sample.stack;
      thread.samples.edit_numbers("weight")[row] = sample.weight;
    }
  }

  select_threads(group, selection);
  select_frames(scope, selection, Demangler(names));
  for (Row row = 0; row < scope.stacks.size(); ++row)
    model.stacks[row].parent = scope.stacks.indexes("prefix")[row];
  const std::string contents = "its one thread is " + model.threads.front().name;
  model.threads.clear();
  for (Thread& thread : scope.threads) model.threads.push_back({thread.name, Weighing().samples_of(thread)});
  Loaded loaded = select_from(std::move(model), {});
  loaded.weight_before = before;
  if (loaded.weight_after == 0) loaded.contents = contents;
  return loaded;
}

}  // namespace profilt
