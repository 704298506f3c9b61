#pragma once

#include "format/functions.h"

namespace profilt {

enum class CodeKind {
  kProgram,
  kRuntime,  ///< Lean's runtime, an allocator or GMP.
  kHelper,   ///< Unnamed, or in a system library: part of the runtime only when the runtime calls it.
};

/// Goes by name and library, and knows names both mangled and demangled.
[[nodiscard]] CodeKind code_kind_of(const FunctionText& function);

/// Of a function in lean.h, which the C compiler makes part of its Lean caller's own code.
[[nodiscard]] inline bool is_leans_header(std::string_view file) { return file.ends_with("lean/lean.h"); }

}  // namespace profilt
