#pragma once

#include "format/tables/stack_tables.h"

namespace profilt {

/// Makes one thread of those of each process, or of all. It takes its name and ids from the first main
/// thread. Throws BadInput if they count in different units.
void merge_threads(ThreadGroup& group, bool across_processes);

}  // namespace profilt
