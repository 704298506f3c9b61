#pragma once

// `info` for people.

#include <string>

#include "cli/terminal.h"
#include "views/info/overview.h"

namespace profilt::cli {

/// How many steps of a timeline fit beside the threads' names.
[[nodiscard]] std::size_t timeline_room(const Screen& screen);

[[nodiscard]] std::string overview_screen(const Overview& overview, const Screen& screen);

/// For several inputs.
[[nodiscard]] std::string overview_heading();
[[nodiscard]] std::string overview_line(const Overview& overview);

}  // namespace profilt::cli
