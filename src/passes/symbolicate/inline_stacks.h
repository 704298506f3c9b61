#pragma once

#include <vector>

#include "format/tables/scope.h"

namespace profilt {

/// What becomes of the stacks of one frame.
struct Inlining {
  Row first = 0;  ///< The consecutive new frames that stand for the calls inlined there.
  Row count = 0;
  bool superseded = false;  ///< It is itself an inlined call of an earlier run, which those replace.
};

/// Makes each stack a chain of its frame and that frame's inlined ones. `inlinings` has one for each old
/// frame.
void expand_stacks(Scope& scope, const std::vector<Inlining>& inlinings);

}  // namespace profilt
