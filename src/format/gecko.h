#pragma once

#include "format/tables/scope.h"

namespace profilt {

/// A Gecko thread has no functions or resources: its frames' locations spell them. Makes those tables.
void add_gecko_functions(Scope& scope, json::Value libs);

}  // namespace profilt
