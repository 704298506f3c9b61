// V8's CPU profiles, by themselves or within Chrome's traces.

#pragma once

#include "import/importing.h"

namespace profilt {

/// A `.cpuprofile`, with a list of nodes or the older nested ones. Throws BadInput.
[[nodiscard]] Imported import_cpuprofile(const Seekable& text);

/// Holds an event at a time. Throws WrongKindOfInput if none is a CPU profile's, and BadInput.
[[nodiscard]] Imported import_chrome_trace(const Seekable& text);

}  // namespace profilt
