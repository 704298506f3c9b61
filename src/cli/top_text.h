#pragma once

// `top` for people.

#include <string>

#include "cli/options/view_flags.h"
#include "views/ranking.h"
#include "views/source/listing.h"

namespace profilt::cli {

/// The first `limit` rows, and as many of their callers and callees, as aligned text. Names are shortened so
/// that lines fit `width`, unless that is 0.
[[nodiscard]] std::string top_table(const Ranking& ranking, std::size_t limit, std::size_t width);

/// `top --list`. `options` need no directories.
void print_listing(ViewFlags& view, ListingOptions options, bool as_json);

}  // namespace profilt::cli
