#pragma once

#include <string>

#include "stream/input.h"

namespace profilt {

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Throws Error.
void convert_perf_data(const std::string& data, const std::string& profile);

/// Likewise for any input, and returns the profile's JSON. Errors name the input.
/// Unless the event is a clock, the profile says what it counts, and has no rate and no CPU times.
[[nodiscard]] Spool import_perf_data(Input& input);

}  // namespace profilt
