#pragma once

#include "format/writer/plan.h"

namespace profilt {

/// The profile that `plan` describes, printed as it is read. Its documents must outlive the source.
SourcePtr write_profile(Plan plan);

}  // namespace profilt
