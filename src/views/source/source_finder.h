#pragma once

#include <map>
#include <string>
#include <vector>

#include "views/source/source_evidence.h"

namespace profilt {

/// For each path that a profile records, the file to show, or "" if there is none.
///
/// A profile can name any file, so a result is always a regular file inside one of `directories`, after links
/// are resolved. Trees get moved, so the candidate is the file whose path ends most like the recorded one. A
/// bare name, as `gprof -l` prints, is also looked for in subdirectories, and found if only one file has it.
///
/// A namesake must not be shown, let alone published. So a candidate that is not at the recorded path counts
/// only if it has the recorded functions, or if the tree that it lies in fits the recorded one.
[[nodiscard]] std::map<std::string, std::string> find_sources(const FunctionsByFile& recorded,
                                                              const std::vector<std::string>& directories);

}  // namespace profilt
