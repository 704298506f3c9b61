#pragma once

#include <string_view>

#include "stream/source.h"
#include "stream/spool.h"

namespace profilt {

/// Whether a file that starts with `head` mostly has lines of the form "root;...;leaf WEIGHT".
[[nodiscard]] bool is_folded(std::string_view head);

/// Whether it has only such lines, and most of them have callers.
[[nodiscard]] bool is_surely_folded(std::string_view head);

/// Holds a line at a time. Throws BadInput, with the line's number, for one of another form.
[[nodiscard]] Spool import_folded(Source& text);

}  // namespace profilt
