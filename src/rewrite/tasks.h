#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rewrite/job.h"

namespace profilt {

struct BatchOptions {
  /// A batch goes beside its inputs, unless one of these two is set.
  std::string directory;
  bool in_place = false;
  /// A profile that is passed over would keep what the user wants removed. So earlier results are taken too,
  /// and in place, whatever cannot be taken fails.
  bool leaves_none_out = false;
};

struct Task {
  Job job;
  std::uint64_t size = 0;
  bool other_kind = false;  ///< A search found it, and it is in no format that is read.
  bool is_import = false;
  std::string skip_reason;
  std::string error;
};

/// Expands directories and chooses outputs, changing nothing on disk. Trouble with one input is left in its
/// task. `guard` learns of every input. Throws Error if two outputs collide, or an output would replace an
/// input.
std::vector<Task> plan_batch(const std::vector<std::string>& inputs, const BatchOptions& options,
                             OutputGuard& guard);

/// `path` without a profile's extension, or all of it if it has none.
std::string_view stem_of(std::string_view path);

/// NAME-demangled.json.gz for NAME.json.gz, and so on.
std::string sibling_of(const std::string& input);

/// Likewise, but another tool's file gets a name that ends in .json.gz.
std::string default_output_for(const std::string& input);

/// 0 unless `path` is a regular file.
std::uint64_t size_of(const std::string& path);

}  // namespace profilt
