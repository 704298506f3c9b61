#pragma once

#include <string>

#include "format/amendments.h"
#include "stream/input.h"

namespace profilt {

/// Has samply convert the file `data` to the Firefox profile `profile`, beside which it leaves a log.
/// Unless the event is a clock, the profile says what it counts, and has no rate and no CPU times. Throws
/// Error. Makes `amendments` too.
void convert_perf_data(const std::string& data, const std::string& profile, Amendments amendments = {});

/// Rewrites a profile that samply has just made. Throws Error.
void amend_recording(const std::string& profile, const Amendments& amendments);

/// As `convert_perf_data` for any input, and returns the profile's JSON. Errors name the input.
[[nodiscard]] Spool import_perf_data(Input& input);

}  // namespace profilt
