#pragma once

#include <vector>

#include "format/tables/stack_tables.h"

namespace profilt {

/// What becomes of the stacks of one frame.
struct Inlining {
  Row first = 0;  ///< The consecutive new frames that stand for the calls inlined there.
  Row count = 0;
  bool superseded = false;  ///< It is itself an inlined call of an earlier run, which those replace.
};

/// Makes each stack a chain of its frame and that frame's inlined ones. `inlinings` has one for each old
/// frame.
void expand_stacks(StackTables& tables, const std::vector<Inlining>& inlinings);

}  // namespace profilt
