#pragma once

#include "format/functions.h"

namespace profilt {

enum class Role {
  kProgram,
  kRuntime,  ///< Lean's runtime, an allocator or GMP.
  kHelper,   ///< Unnamed, or in a system library: part of the runtime only when the runtime calls it.
};

/// Goes by name and library, and knows names both mangled and demangled.
[[nodiscard]] Role role_of(const FunctionText& function);

}  // namespace profilt
