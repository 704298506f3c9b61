#pragma once

// The little that is read from Lean's sources themselves.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "symbols/lean/ilean.h"

namespace profilt::lean {

/// Each `@[export NAME]`, with its line.
std::vector<std::pair<std::string, std::uint32_t>> find_exports(std::string_view source);

/// Whether `source` has its names where the .ilean file says.
bool fits_ilean(std::string_view source, const std::string& ilean_path);

}  // namespace profilt::lean
