#pragma once

// Help, the man page and shell completions, all made from the commands' own option tables.

#include <string>
#include <vector>

#include "cli/command.h"

namespace profilt::cli {

/// The version, and which optional libraries are built in.
std::string version();

std::string command_help(const Usage& usage);

/// In these, the default command comes first.
std::string program_help(const std::vector<Usage>& commands);
std::string man_page(const std::vector<Usage>& commands);
std::string bash_completion(const std::vector<Usage>& commands);
std::string zsh_completion(const std::vector<Usage>& commands);
std::string fish_completion(const std::vector<Usage>& commands);

}  // namespace profilt::cli
