#pragma once

#include <vector>

#include "format/processed.h"
#include "json/patch.h"

namespace profilt {

/// The consecutive new frames that stand for the calls inlined at an old one.
struct InlinedFrames {
  Row first = 0;
  Row count = 0;
};

/// For a ChooseInScope: what `expand_stacks` needs.
json::Take take_stacks(std::string_view path, json::Kind kind);

/// Makes each stack node a chain of its frame and that frame's inlined ones, and repoints whatever refers to
/// a stack. `inlined` has an element for each old frame.
void expand_stacks(const Scope& scope, const std::vector<InlinedFrames>& inlined, json::Edits& edits);

}  // namespace profilt
