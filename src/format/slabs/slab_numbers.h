#pragma once

#include <cstdint>
#include <span>

#include "stream/source.h"

namespace profilt {

inline constexpr std::uint32_t kInt32Slab = 4;
/// The slab type after the ten binary ones.
inline constexpr std::uint32_t kJsonSlab = 10;

/// The bytes that an element takes, to which the slab is also aligned. `type` is at most kJsonSlab.
std::uint32_t element_size(std::uint32_t type);

/// Appends the JSON value `cell` as an element of a binary slab, unless the type cannot hold it exactly.
bool encode_number(std::string_view cell, std::uint32_t type, std::string& out);

/// A binary slab.
struct NumberSlab {
  std::uint32_t type;
  const Seekable* file;
  std::uint64_t offset;
  std::uint64_t count;

  [[nodiscard]] SourcePtr bytes() const { return file->open(offset, offset + count * element_size(type)); }

  /// As a JSON array.
  [[nodiscard]] SourcePtr print() const;

  /// These fill at most `count` values, as json::to_number and json::to_index would.
  void read(std::span<double> numbers) const;
  void read(std::span<std::uint32_t> indexes) const;
};

}  // namespace profilt
