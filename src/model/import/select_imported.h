#pragma once

#include "model/read_profile.h"

namespace profilt {

/// Applies the selection to an imported model, which has one thread. Throws BadInput if it has a range.
Loaded select_from(Model model, const Selection& selection, const DemangleOptions& names = {});

}  // namespace profilt
