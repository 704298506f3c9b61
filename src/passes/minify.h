#pragma once

#include <functional>

#include "format/tables/stack_tables.h"

namespace profilt {

/// Drops the threads that have no samples, allocations or markers, unless they are `needed`.
void drop_empty_threads(ThreadGroup& group, const std::function<bool(const Thread&)>& needed);

}  // namespace profilt
