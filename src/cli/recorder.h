#pragma once

#include <string>
#include <vector>

namespace profilt::cli {

/// Runs `command` under samply, or under perf where the kernel refuses samply, and saves a raw profile at
/// `profile`. Other files go beside it. Ctrl-C ends the command but keeps what was recorded.
/// Returns the command's exit status. Throws Error if there is no profile.
int record(const std::vector<std::string>& command, int rate, const std::string& profile);

}  // namespace profilt::cli
