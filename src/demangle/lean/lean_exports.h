#pragma once

#include <string_view>

namespace profilt::lean {

/// Lean's elaborator is recursive across modules through `@[export]`, so its central functions have C names
/// that look like the runtime's. Returns the declaration behind such a name, or "". Sources know all exports,
/// and better.
std::string_view declaration_exported_as(std::string_view symbol);

}  // namespace profilt::lean
