#pragma once

#include <string>
#include <string_view>

#include "os/cleanup.h"
#include "stream/input.h"

namespace profilt {

/// Whether a file that starts with `head` is one that `perf record` wrote.
[[nodiscard]] bool is_perf_data(std::string_view head);

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Throws Error.
void import_perf_data(const std::string& data, const std::string& profile);

/// Likewise for any input, and returns the path of the profile in `scratch`. Errors name the input.
[[nodiscard]] std::string import_perf_data(Input& input, const ScratchDirectory& scratch);

}  // namespace profilt
