#pragma once

#include <string>

#include "views/ranking.h"

namespace profilt::cli {

/// The first `limit` rows, and as many of their callers and callees, as aligned text. Names are shortened so
/// that lines fit `width`, unless that is 0.
[[nodiscard]] std::string top_table(const Ranking& ranking, std::size_t limit, std::size_t width);

}  // namespace profilt::cli
