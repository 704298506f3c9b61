#pragma once

#include <functional>
#include <span>

#include "model/model.h"
#include "model/tally.h"

namespace profilt {

/// Stacks and samples that can be counted by themselves and then forgotten: in most profiles, a thread's.
struct SampleBatch {
  const Model& model;  ///< Has the functions and frames so far. Later batches only add some.
  std::span<const Model::Index> parents;  ///< By stack.
  std::span<const Model::Index> frames;   ///< By stack.
  std::span<const Model::Thread> threads;
  const Tally& tally;
};

using Counter = std::function<void(const SampleBatch&)>;

/// Hands over a model that holds its stacks, as one batch.
void count_whole(const Model& model, const Counter& count);

}  // namespace profilt
