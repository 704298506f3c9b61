#pragma once

#include <string_view>

#include "import/importing.h"

namespace profilt {

/// Whether a file that starts with `head` has samples with frames, as `perf script` prints them.
[[nodiscard]] bool is_perf_script(std::string_view head);

/// Whether those samples also have times or events, as they do by default.
[[nodiscard]] bool is_surely_perf_script(std::string_view head);

/// Takes the first event that measures time, or else the first. Holds a sample at a time.
/// Throws BadInput, with the line's number.
[[nodiscard]] Imported import_perf_script(const Seekable& text);

}  // namespace profilt
