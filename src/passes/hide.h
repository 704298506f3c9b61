#pragma once

#include <vector>

#include "format/functions.h"

namespace profilt {

/// Asks `rule(function, whether the caller is marked)` about every stack, callers first.
template <typename Rule>
RowMask mark_stacks(StackTables& tables, Rule rule) {
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  RowMask marked(frames.size());
  for (std::size_t row = 0; row < frames.size(); ++row) {
    if (rule(funcs[frames[row]], parents[row] != kNone && marked[parents[row]])) marked[row] = true;
  }
  return marked;
}

/// Removes the frames of the functions that `hidden` marks, and the samples that have no others.
void hide_functions(StackTables& tables, const RowMask& hidden);

/// Marks the stacks that end in the runtime.
RowMask runtime_stacks(StackTables& tables, const std::vector<FunctionText>& functions);

/// Removes the last frame of each stack that is `hidden`. A sample with nothing else keeps its last frame.
void charge_to_callers(StackTables& tables, const RowMask& hidden);

}  // namespace profilt
