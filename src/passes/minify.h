#pragma once

#include <functional>

#include "demangle/demangler.h"
#include "format/tables/scope.h"

namespace profilt {

/// Drops the threads that have no samples, allocations or markers, unless they are `needed`.
void drop_empty_threads(Group& group, const std::function<bool(const Thread&)>& needed);

/// Returns how many strings changed. It comes before equal rows are merged, since different symbols may print
/// alike.
std::uint64_t demangle_strings(Group& group, const Demangler& demangler);

}  // namespace profilt
