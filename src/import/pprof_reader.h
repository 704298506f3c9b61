#pragma once

#include <string_view>

#include "import/importing.h"

namespace profilt {

/// pprof has no magic number, so all of `head` must read as its fields.
[[nodiscard]] bool is_pprof(std::string_view head);

/// Weighs by the default sample type. Reads the bytes twice, and holds one sample of them at a time.
/// Throws BadInput.
[[nodiscard]] Imported import_pprof(const Seekable& bytes);

}  // namespace profilt
