#pragma once

#include <string>
#include <vector>

namespace profilt {

/// For each path that a profile records, the file to show, or "" if there is none.
///
/// A profile can name any file, so a result is always a regular file inside one of `directories`, after links
/// are resolved. Trees get moved, so the file that shares the longest ending with the recorded path wins, and
/// is not also shown for a path that it fits less well. A bare name, as `gprof -l` prints, is also looked for
/// in subdirectories, and found if only one file has it.
[[nodiscard]] std::vector<std::string> find_sources(const std::vector<std::string>& recorded,
                                                    const std::vector<std::string>& directories);

}  // namespace profilt
