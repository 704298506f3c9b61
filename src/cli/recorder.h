#pragma once

#include <map>
#include <string>
#include <vector>

namespace profilt::cli {

/// The most that Linux copies of a stack for one sample.
inline constexpr int kMaxStackSize = 65'528;

struct Sampling {
  int rate = 0;            ///< In Hz.
  int stack_size = 0;      ///< In bytes; 0 leaves the choice to `record`. Only perf can be told.
  bool is_repeat = false;  ///< So nothing need be explained again.
};

struct Recorded {
  int status = 0;         ///< Of the command.
  std::string perf_data;  ///< If set, there is no profile yet, but this file for `convert_perf_data`.
  bool was_interrupted = false;
  std::map<std::string, std::string> modules = {};  ///< By pid, what Lean's processes checked.
};

/// Runs `command` under samply, which saves a raw profile at `profile`, or under perf where the kernel
/// refuses samply. Other files go beside it. Ctrl-C ends the command but keeps what was recorded. Throws
/// Error if nothing was.
Recorded record(const std::vector<std::string>& command, const Sampling& sampling,
                const std::string& profile);

}  // namespace profilt::cli
