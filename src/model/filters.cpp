#include "model/filters.h"

#include <algorithm>

#include "passes/runtime.h"

namespace profilt {
namespace {

using Index = Model::Index;

std::vector<bool> matching_functions(const Model& model, const std::vector<Pattern>& patterns) {
  std::vector<bool> matches;
  for (const Model::Function& function : model.functions) {
    const auto has = [&](const std::string& text) { return !text.empty() && any_found_in(patterns, text); };
    matches.push_back(has(function.name) || has(function.file) || has(function.lib));
  }
  return matches;
}

/// Asks `rule(function, whether the caller is marked)` about every stack node, callers first.
template <typename Rule>
std::vector<bool> mark_stacks(const Model& model, Rule rule) {
  std::vector<bool> marked(model.stacks.size());
  for (std::size_t i = 0; i < marked.size(); ++i) {
    const Model::Stack& stack = model.stacks[i];
    marked[i] =
        rule(model.frames[stack.frame].function, stack.parent != Model::kNone && marked[stack.parent]);
  }
  return marked;
}

template <typename Predicate>
void drop_samples(Model& model, Predicate is_dropped) {
  for (Model::Thread& thread : model.threads) std::erase_if(thread.samples, is_dropped);
}

void select_samples(Model& model, const std::vector<Pattern>& patterns, bool keep_matching) {
  const std::vector<bool> matches = matching_functions(model, patterns);
  const std::vector<bool> through =
      mark_stacks(model, [&](Index function, bool above) { return above || matches[function]; });
  drop_samples(model, [&](const Model::Sample& sample) { return through[sample.stack] != keep_matching; });
}

/// Points stacks and samples past the hidden nodes. A sample with nothing visible stays on its own node.
void bypass(Model& model, const std::vector<bool>& hidden) {
  for (Model::Stack& stack : model.stacks) {
    // The parent came earlier, so its own parent is visible already.
    if (stack.parent != Model::kNone && hidden[stack.parent])
      stack.parent = model.stacks[stack.parent].parent;
  }
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) {
      const Index caller = model.stacks[sample.stack].parent;
      if (hidden[sample.stack] && caller != Model::kNone) sample.stack = caller;
    }
  }
}

void hide_functions(Model& model, const std::vector<Pattern>& patterns) {
  const std::vector<bool> matches = matching_functions(model, patterns);
  const std::vector<bool> hidden =
      mark_stacks(model, [&](Index function, bool) { return matches[function]; });
  bypass(model, hidden);
  drop_samples(model, [&](const Model::Sample& sample) { return hidden[sample.stack]; });
}

void hide_runtime(Model& model) {
  std::vector<Role> roles(model.functions.size());
  std::transform(model.functions.begin(), model.functions.end(), roles.begin(), role_of);
  bypass(model, mark_stacks(model, [&](Index function, bool called_by_runtime) {
           return roles[function] == Role::kRuntime ||
                  (roles[function] == Role::kHelper && called_by_runtime);
         }));
}

}  // namespace

void apply_filters(const Filters& filters, Model& model) {
  if (!filters.threads.empty()) {
    std::erase_if(model.threads,
                  [&](const auto& thread) { return !any_found_in(filters.threads, thread.name); });
  }
  if (!filters.focus.empty()) select_samples(model, filters.focus, true);
  if (!filters.ignore.empty()) select_samples(model, filters.ignore, false);
  if (filters.hide_runtime) hide_runtime(model);
  if (!filters.hide.empty()) hide_functions(model, filters.hide);
}

}  // namespace profilt
