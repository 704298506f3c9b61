#pragma once

#include <cstdint>
#include <map>

#include "symbols/elf/elf_file.h"

namespace profilt {

/// How far from a module's start Linux loads each section of code, by the section's index. Sections whose
/// place the file does not settle are left out.
std::map<std::size_t, std::uint64_t> module_code_offsets(const ElfFile& module);

}  // namespace profilt
