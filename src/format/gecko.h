#pragma once

#include "format/tables/scope.h"

namespace profilt {

/// A Gecko thread has no functions or resources: its frames' locations spell them. Makes those tables.
void add_gecko_functions(Scope& scope, json::Value libs, json::Value version);

/// The first processed versions kept more of Gecko's spellings. Gives their functions the names and places
/// that the viewer does.
void update_old_functions(Scope& scope, int version);

}  // namespace profilt
