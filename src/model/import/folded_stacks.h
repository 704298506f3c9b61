#pragma once

#include <string_view>

#include "demangle/demangler.h"
#include "model/model.h"
#include "stream/source.h"

namespace profilt {

/// Whether a file that starts with `head` mostly has lines of the form "root;...;leaf WEIGHT".
[[nodiscard]] bool is_folded(std::string_view head);

/// Holds a line at a time. Throws BadInput, with the line's number, for one of another form.
[[nodiscard]] Model import_folded(Source& text, const Demangler& demangler);

}  // namespace profilt
