#pragma once

// From a compiled Lean function to the declaration that someone wrote.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace profilt::lean {

struct DeclaredName {
  std::string plain;  ///< Joined by dots, without quotes or `_private.Module.0`.
  std::string exact;  ///< Every component, each ending in a zero byte. Empty if only `plain` is known.
  bool is_private = false;
};

struct Origin {
  std::vector<DeclaredName> function;  ///< To be tried in turn. For a specialisation, the generic function.
  std::vector<DeclaredName> site;      ///< Where it was specialised; empty if it was not.
  std::string package;                 ///< Of the site if there is one; empty for the toolchain.
};

/// Of a symbol, or of what the default notation made of one. A readable name may be another language's.
std::optional<Origin> origin_of(std::string_view name);

/// Of a name as Lean prints it, such as `_private.A.0.«b c».d`.
DeclaredName parse_name(std::string_view printed);

}  // namespace profilt::lean
