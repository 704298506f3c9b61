#pragma once

#include "format/tables/stack_tables.h"

namespace profilt {

/// From version 72 an extension's id has a field of its own, and the viewer's sanitiser looks nowhere else.
/// Converts the Text markers that hold one, and returns whether there are any. Must come before the strings
/// are renumbered.
bool separate_extension_ids(ThreadGroup& group);

}  // namespace profilt
