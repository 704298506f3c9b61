#pragma once

#include "stream/source.h"

namespace profilt {

/// Reads `source` a block ahead, on another thread where one can be had.
SourcePtr read_ahead(SourcePtr source);

}  // namespace profilt
