#pragma once

#include <string>
#include <vector>

#include "symbols/symbol_source.h"

namespace profilt {

bool have_elfutils();

/// Why the file at `path` is not the recorded binary, or "" if nothing shows that. One that the user chose is
/// not judged by its age.
std::string difference_from_recorded(const std::string& path, const Lookup& lookup, bool chosen_by_user);

/// Finds the recorded ELF files on this machine and reads their symbols. Each file is loaded once, however
/// many profiles and threads ask. debuginfod is never asked.
SymbolSource elf_source(const std::vector<std::string>& directories);

}  // namespace profilt
