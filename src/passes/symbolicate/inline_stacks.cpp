#include "passes/symbolicate/inline_stacks.h"

#include "format/tables/references.h"

namespace profilt {

void expand_stacks(Scope& scope, const std::vector<Inlining>& inlinings) {
  Table& stacks = scope.stacks;
  std::vector<Row> origins;
  std::vector<Row> leaves(stacks.size());
  const std::vector<Row>& old_frames = stacks.indexes("frame");
  const std::vector<Row>& old_parents = stacks.indexes("prefix");
  for (Row row = 0; row < leaves.size(); ++row) {
    const Inlining& inlining = inlinings[old_frames[row]];
    if (inlining.superseded && old_parents[row] != kNone) {
      leaves[row] = leaves[old_parents[row]];
      continue;
    }
    for (Row depth = 0; depth <= inlining.count; ++depth) origins.push_back(row);
    leaves[row] = static_cast<Row>(origins.size() - 1);
  }
  renumber(TableId::kStacks, {&scope, 1}, leaves);
  stacks.select(origins);

  std::vector<Row>& frames = stacks.edit_indexes("frame");
  std::vector<Row>& parents = stacks.edit_indexes("prefix");
  for (Row row = 0; row < frames.size(); ++row) {
    const Inlining& inlining = inlinings[frames[row]];
    for (Row depth = 0; depth < inlining.count; ++depth, ++row) {
      frames[row + 1] = inlining.first + depth;
      parents[row + 1] = row;
    }
  }
}

}  // namespace profilt
