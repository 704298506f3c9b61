#pragma once

#include "format/document.h"

namespace profilt {

/// Cuts the user's source out of the labels of a join, and out of the frames of Lean's trace. Declarations
/// keep their names, and commands and tactics their first word. Returns whether there was any.
bool cut_quotations(StackTables& tables, const Document& document);

}  // namespace profilt
