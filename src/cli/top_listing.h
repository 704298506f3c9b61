#pragma once

#include "cli/options/view_flags.h"
#include "views/source/listing.h"

namespace profilt::cli {

/// `top --list`. `options` need no directories or time.
void print_listing(ViewFlags& view, ListingOptions options, bool as_json);

}  // namespace profilt::cli
