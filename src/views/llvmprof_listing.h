#pragma once

#include <string>
#include <vector>

#include "import/llvmprof.h"

namespace profilt {

/// A path packet exactly as llvmprof-reader lists it, and other data in the same manner. Like that tool, it
/// prints nothing for a command line.
[[nodiscard]] std::string to_listing(const llvmprof::Packet& packet);

[[nodiscard]] std::string to_json(const std::vector<llvmprof::Packet>& packets);

}  // namespace profilt
