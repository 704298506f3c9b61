#pragma once

#include <string_view>

#include "stream/spool.h"

namespace profilt {

/// Whether a file that starts with `head` holds one of gprof's tables.
[[nodiscard]] bool is_gprof(std::string_view head);

/// Reads gprof's flat profile, by function or by line, into stacks of one frame: gprof records no deeper
/// ones. Throws BadInput if the table is damaged or missing.
[[nodiscard]] Spool import_gprof(Source& text);

}  // namespace profilt
