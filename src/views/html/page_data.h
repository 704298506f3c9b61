#pragma once

#include <string>

#include "views/html/pages.h"

namespace profilt {

/// As JSON, the `Data` that assets/data.js declares.
[[nodiscard]] std::string page_data(const SitePlan& site);

}  // namespace profilt
