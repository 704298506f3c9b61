#pragma once

#include <string>

#include "model/import/perf_header.h"
#include "os/cleanup.h"
#include "stream/input.h"

namespace profilt {

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Throws Error.
void import_perf_data(const std::string& data, const std::string& profile);

/// Likewise for any input, and returns the path of the profile in `scratch`. Errors name the input.
/// Unless the event is a clock, the profile says what it counts, and has no rate and no CPU times.
[[nodiscard]] std::string import_perf_data(Input& input, const ScratchDirectory& scratch);

}  // namespace profilt
