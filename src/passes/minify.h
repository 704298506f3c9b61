#pragma once

#include <functional>

#include "format/tables/scope.h"

namespace profilt {

/// Drops the threads that have no samples, allocations or markers, unless they are `needed`.
void drop_empty_threads(Group& group, const std::function<bool(const Thread&)>& needed);

}  // namespace profilt
