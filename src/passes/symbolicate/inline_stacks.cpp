#include "passes/symbolicate/inline_stacks.h"

#include "format/tables/references.h"

namespace profilt {

void expand_stacks(StackTables& tables, const std::vector<Inlining>& inlinings) {
  Table& stacks = tables.stacks;
  std::vector<Row> origins;
  std::vector<Row> leaves(stacks.size());
  const std::vector<Row>& old_frames = stacks.indexes(column::kFrame);
  const std::vector<Row>& old_parents = stacks.indexes(column::kPrefix);
  for (Row row = 0; row < leaves.size(); ++row) {
    const Inlining& inlining = inlinings[old_frames[row]];
    if (inlining.superseded && old_parents[row] != kNone) {
      leaves[row] = leaves[old_parents[row]];
      continue;
    }
    for (Row depth = 0; depth <= inlining.count; ++depth) origins.push_back(row);
    leaves[row] = static_cast<Row>(origins.size() - 1);
  }
  renumber(TableId::kStacks, {&tables, 1}, leaves);
  stacks.select(origins);

  std::vector<Row>& frames = stacks.edit_indexes(column::kFrame);
  std::vector<Row>& parents = stacks.edit_indexes(column::kPrefix);
  for (Row row = 0; row < frames.size(); ++row) {
    const Inlining& inlining = inlinings[frames[row]];
    for (Row depth = 0; depth < inlining.count; ++depth, ++row) {
      frames[row + 1] = inlining.first + depth;
      parents[row + 1] = row;
    }
  }
}

}  // namespace profilt
