#pragma once

// Where files may lie, best first. `directories` are those of --symbol-dir. Nothing is checked here.

#include <string>
#include <vector>

#include "symbols/elf/elf_file.h"
#include "symbols/symbol.h"

namespace profilt {

/// The binary, or a debug file that can stand in for it, among the directories.
std::vector<std::string> chosen_binary_paths(const Library& library,
                                             const std::vector<std::string>& directories);

/// Likewise, where the recording or the system has it.
std::vector<std::string> default_binary_paths(const Library& library);

std::vector<std::string> debug_file_paths(const ElfFile& binary, const Library& library,
                                          const std::vector<std::string>& directories);

/// `link` and `build_id` are from the `.gnu_debugaltlink` of `file`.
std::vector<std::string> dwz_file_paths(const ElfFile& file, const std::string& link,
                                        const std::string& build_id,
                                        const std::vector<std::string>& directories);

}  // namespace profilt
