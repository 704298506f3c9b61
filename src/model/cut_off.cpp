#include "model/cut_off.h"

#include <algorithm>

#include "passes/theorems/labels.h"

namespace profilt {
namespace {

constexpr const char* kCutOff = "[cut off]";

}  // namespace

void gather_cut_off(Model& model) {
  using Index = Model::Index;
  std::vector<Model::Stack>& stacks = model.stacks;
  const auto is_label = [&](Index stack) {
    return label::is_lib(model.functions[model.frames[stacks[stack].frame].function].lib);
  };
  const auto is_cut = [&](const Model::Stack& stack) {
    return model.frames[stack.frame].is_false_root &&
           (stack.parent == Model::kNone || is_label(stack.parent));
  };
  // A parent must come before its callees, so each stack that was cut gets its new parent just before it.
  std::vector<Index> cut;
  for (Index stack = 0; stack < stacks.size(); ++stack) {
    if (is_cut(stacks[stack])) cut.push_back(stack);
  }
  if (cut.empty()) return;
  const auto moved = [&](Index stack) {
    return stack == Model::kNone
               ? stack
               : stack + static_cast<Index>(std::ranges::upper_bound(cut, stack) - cut.begin());
  };
  auto old = static_cast<Index>(stacks.size());
  auto to = static_cast<Index>(old + cut.size());
  stacks.resize(to);
  for (auto next = cut.rbegin(); old-- > 0;) {
    Model::Stack stack{stacks[old].parent + 1 == old ? to - 2 : moved(stacks[old].parent), stacks[old].frame};
    if (next != cut.rend() && *next == old) {
      const Index parent = moved(stacks[old].parent);
      --to;
      stacks[to] = {to - 1, stack.frame};
      stack = {parent, static_cast<Index>(model.frames.size())};
      ++next;
    }
    stacks[--to] = stack;
  }
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) sample.stack = moved(sample.stack);
  }
  model.frames.push_back({static_cast<Index>(model.functions.size())});
  model.functions.push_back({kCutOff});
}

bool is_cut_off_root(const Model::Function& function) {
  return function.name == kCutOff && function.lib.empty();
}

std::vector<bool> lower_bounds(const Model& model, const std::vector<Key>& key_of_frame,
                               std::size_t key_count) {
  std::vector<bool> bounds(key_count);
  for (std::size_t frame = 0; frame < model.frames.size(); ++frame) {
    if (model.frames[frame].may_be_lost) bounds[key_of_frame[frame]] = true;
  }
  return bounds;
}

}  // namespace profilt
