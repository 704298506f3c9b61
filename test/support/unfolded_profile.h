#pragma once

// A second, plain reading of a processed profile, in which values stand where indexes stood. It is the same
// for every layout, and shares no code with the product but the demangler.

#include <nlohmann/json.hpp>

#include "profilt/rewrite.h"

namespace profilt::test {

/// `{"zero", "end", "threads", "counters", "visible", "selected"}`. A thread has `samples`, `allocations` and
/// `markers` as lists of objects, a stack is a list of frames from the root, and threads are referred to by
/// their tids.
nlohmann::json unfold(const nlohmann::json& profile);

/// What the options should make of an unfolded generated profile; null if they should fail.
nlohmann::json plainly_edited(nlohmann::json unfolded, const SelectOptions& select, const EditOptions& edit);

}  // namespace profilt::test
