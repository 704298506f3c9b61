#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace profilt {

/// Every sampled stack of a model, packed for assets/stacks.js, so that the page's figures are exact for any
/// choice of threads and groups.
///
/// Stacks come in depth-first order, and each gives only the frames that it does not share with the last. A
/// frame is given by its place among those that its caller has called so far, which is mostly the same small
/// number. Gzipped, that takes about two bits for each node of the call tree.
struct StackStream {
  struct Frame {
    Model::Index own = 0;
    Model::Index grouped = 0;  ///< The frame that stands for it in groups: see `fold_leans_header`.
    double self = 0;
  };

  std::vector<Frame> frames;    ///< In the order in which the stream introduces them.
  std::vector<double> weights;  ///< The distinct ones.
  std::size_t stack_count = 0;
  std::size_t node_count = 0;

  /// Gzipped LEB128 numbers, in base 64. A stack is its thread, the index of its weight, how many frames it
  /// shares, how many follow, and those. A callee that is new to its caller is followed by its frame's index.
  std::string text;
};

[[nodiscard]] StackStream pack_stacks(const Model& model);

}  // namespace profilt
