#pragma once

#include "import/importing.h"

namespace profilt {

/// Each of the file's profiles, sampled or evented, becomes a thread. Throws BadInput.
[[nodiscard]] Imported import_speedscope(const Seekable& text);

}  // namespace profilt
