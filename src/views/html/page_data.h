#pragma once

#include <string>
#include <vector>

#include "views/html/pages.h"

namespace profilt {

struct PageData {
  std::string json;                  ///< The `Data` that assets/data.js declares.
  std::vector<Key> row_of_function;  ///< Among the page's functions; kNone for one that no sample has.
};

[[nodiscard]] PageData page_data(const SitePlan& site);

}  // namespace profilt
