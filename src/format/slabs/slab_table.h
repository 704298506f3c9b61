#pragma once

// The start of a JsonSlabs file.

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "stream/bad_input.h"

namespace profilt {

inline constexpr std::string_view kSlabsMagic{"\xdc\xdfJSLB\x01\x00", 8};
inline constexpr std::uint32_t kSlabsVersion = 1;

/// After the magic, the header is one of these, and so is each slab's entry in the table.
using Triple = std::array<std::uint32_t, 3>;

/// The types of the slabs at each JSON pointer that has any.
using SlabLayout = std::map<std::string, std::set<std::uint32_t>, std::less<>>;

inline Triple slab_entry(std::uint32_t type, std::uint64_t offset, std::uint64_t size) {
  if (offset + size > UINT32_MAX)
    throw BadInput("the result would pass JsonSlabs' 4 GiB; save the profile as JSON");
  return {type, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size)};
}

inline std::string slab_header(std::vector<Triple> table, std::uint32_t root) {
  table.insert(table.begin(), Triple{kSlabsVersion, static_cast<std::uint32_t>(table.size()), root});
  return std::string(kSlabsMagic)
      .append(reinterpret_cast<const char*>(table.data()), sizeof(Triple) * table.size());
}

}  // namespace profilt
