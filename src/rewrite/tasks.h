#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rewrite/rewriter.h"

namespace profilt {

/// Where a batch goes: beside its inputs, unless one of these is set.
struct Destination {
  std::string directory;
  bool in_place = false;
};

struct Task {
  Job job;
  std::uint64_t size = 0;
  bool found_by_search = false;  ///< So it is no fault if it is not a profile.
  std::string skip_reason;
  std::string error;
};

/// Expands directories and chooses outputs, changing nothing on disk. Trouble with one input is left in its
/// task. Throws Error if two outputs collide, or an output would replace an input.
std::vector<Task> plan_batch(const std::vector<std::string>& inputs, const Destination& destination);

/// NAME-demangled.json.gz for NAME.json.gz, and so on.
std::string sibling_of(const std::string& input);

/// 0 unless `path` is a regular file.
std::uint64_t size_of(const std::string& path);

}  // namespace profilt
