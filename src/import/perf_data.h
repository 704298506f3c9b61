#pragma once

#include <string>

#include "stream/input.h"

namespace profilt {

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Unless the event is a clock, the profile says what it counts, and has no rate and no CPU times. Throws
/// Error.
void convert_perf_data(const std::string& data, const std::string& profile);

/// Likewise for any input, and returns the profile's JSON. Errors name the input.

[[nodiscard]] Spool import_perf_data(Input& input);

}  // namespace profilt
