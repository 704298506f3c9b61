#include "model/cut_off.h"

#include <algorithm>

namespace profilt {
namespace {

constexpr const char* kCutOff = "[cut off]";

}  // namespace

void gather_cut_off(Model& model) {
  const auto is_cut = [&](const Model::Stack& stack) {
    return stack.parent == Model::kNone && model.frames[stack.frame].is_false_root;
  };
  if (std::ranges::none_of(model.stacks, is_cut)) return;
  // A parent comes before its callees, so all move up by one.
  for (Model::Stack& stack : model.stacks) {
    if (is_cut(stack)) {
      stack.parent = 0;
    } else if (stack.parent != Model::kNone) {
      ++stack.parent;
    }
  }
  for (Model::Thread& thread : model.threads) {
    for (Model::Sample& sample : thread.samples) ++sample.stack;
  }
  model.stacks.insert(model.stacks.begin(), {Model::kNone, static_cast<Model::Index>(model.frames.size())});
  model.frames.push_back({static_cast<Model::Index>(model.functions.size())});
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
