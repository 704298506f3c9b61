#pragma once

#include <cstdint>

#include "stream/source.h"

namespace profilt {

/// The slab type after the ten binary ones.
inline constexpr std::uint32_t kJsonSlab = 10;

/// The bytes that an element takes, to which the slab is also aligned. `type` is at most kJsonSlab.
std::uint32_t element_size(std::uint32_t type);

/// Appends the JSON value `cell` as an element of a binary slab, unless the type cannot hold it exactly.
bool encode_number(std::string_view cell, std::uint32_t type, std::string& out);

/// The elements of a binary slab as a JSON array.
SourcePtr print_numbers(SourcePtr elements, std::uint32_t type);

}  // namespace profilt
