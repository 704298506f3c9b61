#pragma once

#include <string>

#include "model/import/perf_header.h"
#include "os/cleanup.h"
#include "stream/input.h"

namespace profilt {

[[nodiscard]] PerfHeader perf_header_of(Input& input);

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Throws Error.
void import_perf_data(const std::string& data, const std::string& profile);

/// Likewise for any input, and returns the path of the profile in `scratch`. Errors name the input.
[[nodiscard]] std::string import_perf_data(Input& input, const ScratchDirectory& scratch);

}  // namespace profilt
