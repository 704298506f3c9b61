#pragma once

// A generated profile of version 41, as older writers would have spelled it.

#include <nlohmann/json.hpp>

namespace profilt::test {

/// The threads of pid 2 are in a child process that starts 3 ms later. Counters and source files are lost.
nlohmann::json as_gecko(nlohmann::json profile);

nlohmann::json as_version_40(nlohmann::json profile);

}  // namespace profilt::test
