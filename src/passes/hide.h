#pragma once

#include <vector>

#include "format/functions.h"

namespace profilt {

/// Asks `rule(function, whether the caller is marked)` about every stack, callers first.
template <typename Rule>
RowMask mark_stacks(Scope& scope, Rule rule) {
  const std::vector<Row>& funcs = scope.frames.indexes("func");
  const std::vector<Row>& frames = scope.stacks.indexes("frame");
  const std::vector<Row>& parents = scope.stacks.indexes("prefix");
  RowMask marked(frames.size());
  for (std::size_t row = 0; row < frames.size(); ++row) {
    if (rule(funcs[frames[row]], parents[row] != kNone && marked[parents[row]])) marked[row] = true;
  }
  return marked;
}

/// Removes the frames of the functions that `hidden` marks, and the samples that have no others.
void hide_functions(Scope& scope, const RowMask& hidden);

/// Marks the stacks that end in the runtime.
RowMask runtime_stacks(Scope& scope, const std::vector<FunctionText>& functions);

/// Charges the runtime's frames to their callers. A sample with nothing else keeps its last frame.
void hide_runtime(Scope& scope, const std::vector<FunctionText>& functions);

}  // namespace profilt
