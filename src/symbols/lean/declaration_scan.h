// Finds declarations in Lean's source without parsing it. What a macro declares is not seen.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace profilt::lean {

struct WrittenDeclaration {
  std::string name;       ///< With its namespaces; empty if it is anonymous.
  std::string_view text;  ///< From its keyword to the end of the source.
  std::uint32_t line = 0;
};

std::vector<WrittenDeclaration> scan_declarations(std::string_view source);

/// Splits at the dots outside «».
std::vector<std::string_view> components_of(std::string_view name);

}  // namespace profilt::lean
