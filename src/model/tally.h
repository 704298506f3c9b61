#pragma once

#include <span>
#include <vector>

#include "model/model.h"

namespace profilt {

/// What a view tells apart: functions, names, lines or files, numbered from 0.
using Key = Model::Index;

struct Cost {
  double self = 0;
  double total = 0;  ///< A sample counts once, however often the key occurs in its stack.
};

struct Costs {
  std::vector<Cost> by_key;
  std::vector<bool> sampled;  ///< By key: whether any sample has it, even one that weighs nothing.
  double whole = 0;           ///< What percentages are of: the self weights' magnitudes, added up.
};

/// A table of stacks, by column.
struct Stacks {
  std::span<const Model::Index> parents;
  std::span<const Model::Index> frames;
};

/// They cancel within a node of the call tree, so `tally` cannot know the whole.
bool has_negative_weights(std::span<const Model::Thread> threads);

/// Adds the threads' samples to `costs`, which must have room for every key. Linear in the stacks and
/// samples, however deep they are.
void tally(Stacks stacks, const std::vector<Key>& key_of_frame, std::span<const Model::Thread> threads,
           Costs& costs);

}  // namespace profilt
