#pragma once

// ELF files that have no path of their own.

#include <memory>

#include "symbols/elf/elf_file.h"

namespace profilt {

/// MiniDebugInfo: the symbols that Fedora and its kin leave in a stripped binary. Null if it has none.
/// Throws Error if they are damaged.
std::unique_ptr<ElfFile> read_mini_debug_info(const ElfFile& binary);

/// The library that the running kernel maps into every process, or null.
std::unique_ptr<ElfFile> read_own_vdso();

}  // namespace profilt
