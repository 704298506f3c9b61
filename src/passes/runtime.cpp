#include "passes/runtime.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "demangle/characters.h"
#include "demangle/lean/lean_exports.h"

namespace profilt {
namespace {

// Functions are spelled without leading underscores, of which samply drops one. A final * matches any ending.
constexpr std::string_view kRuntimeFunctions[] = {
    // Lean, and the GMP that it may link statically
    "lean_*", "lean::*", "ZN4lean*", "ZNK4lean*", "<apply/*", "gmp_*", "gmpn_*", "gmpz_*", "gmpq_*", "gmpf_*",
    // The allocator's entry points
    "malloc", "calloc", "realloc", "free", "cfree", "free_sized", "memalign", "posix_memalign",
    "aligned_alloc", "operator new*", "operator delete*", "Znw*", "Zna*", "Zdl*", "Zda*",
    // The insides of mimalloc, jemalloc and glibc, for stacks that miss the entry point
    "mi_*", "je_*", "int_malloc", "int_free*", "int_realloc", "malloc_consolidate", "sysmalloc*", "tcache_*",
    "unlink_chunk"};
constexpr std::string_view kRuntimeLibraries[] = {"libgmp*",      "libleanrt*",   "libmimalloc*",
                                                  "libjemalloc*", "libtcmalloc*", "libsystem_malloc*"};

constexpr std::string_view kHelperFunctions[] = {"0x*", "fun_*", "<unknown*", "std::*", "ZNSt*", "uv_*"};
constexpr std::string_view kHelperLibraries[] = {
    "libc.*", "libc-*",      "libm.*",   "libpthread*", "libstdc++*", "libc++*",  "libgcc_s*",
    "ld-*",   "libsystem_*", "libdyld*", "[vdso]",      "[kernel*",   "vmlinux*", "kernel"};

bool is_listed(std::string_view name, std::span<const std::string_view> list) {
  return std::ranges::any_of(list, [&](std::string_view entry) {
    return consume_suffix(entry, "*") ? name.starts_with(entry) : name == entry;
  });
}

/// `__GI___libc_free`, `free@plt` and `free.part.0` are all `free`. Lean's `free.go` is not.
std::string_view without_decoration(std::string_view name) {
  for (const std::string_view prefix : {"GI_", "libc_", ""}) {
    take_while(name, is_underscore);
    consume(name, prefix);
  }
  for (const std::string_view suffix : {"@", ".cold", ".part.", ".isra.", ".constprop."}) {
    name = name.substr(0, name.find(suffix));
  }
  return name;
}

}  // namespace

CodeKind code_kind_of(const FunctionText& function) {
  if (function.is_script) return CodeKind::kProgram;
  if (function.file.ends_with(".lean")) return CodeKind::kProgram;  // Exported under a C name.
  const std::string_view name = without_decoration(function.name);
  if (!lean::declaration_exported_as(name).empty()) return CodeKind::kProgram;
  if (is_listed(name, kRuntimeFunctions) || is_listed(function.lib, kRuntimeLibraries))
    return CodeKind::kRuntime;
  if (is_listed(name, kHelperFunctions) || is_listed(function.lib, kHelperLibraries))
    return CodeKind::kHelper;
  return CodeKind::kProgram;
}

}  // namespace profilt
