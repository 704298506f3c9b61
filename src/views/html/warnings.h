#pragma once

#include <string>

#include "views/html/pages.h"

namespace profilt {

/// What the command warned of, as HTML for those who have only the report. Empty if there was nothing.
[[nodiscard]] std::string warnings_section(const SitePlan& site);

}  // namespace profilt
