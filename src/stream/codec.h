#pragma once

// What the gzip reader and writer need of zlib and ISA-L.

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace profilt {

class Inflater {
 public:
  enum class State { kWorking, kMemberEnded, kCorrupt };

  virtual ~Inflater() = default;

  /// Advances both arguments through one gzip member. After kMemberEnded, the next call starts another.
  virtual State inflate(std::string_view& in, std::span<char>& out) = 0;

  /// One that goes on from the same place. It takes up to 90 kB.
  [[nodiscard]] virtual std::unique_ptr<Inflater> clone() const = 0;
};

class Deflater {
 public:
  virtual ~Deflater() = default;

  /// Compresses `in` alone into non-final blocks that end on a byte, so that results can be joined in one
  /// stream. `out` has `bound(in.size())` bytes. Returns how many were used.
  virtual std::size_t deflate(std::string_view in, std::span<char> out) = 0;

  [[nodiscard]] virtual std::uint32_t crc(std::string_view bytes) const = 0;

  static constexpr std::size_t bound(std::size_t size) { return size + size / 8 + 1024; }
};

std::unique_ptr<Inflater> zlib_inflater();
std::unique_ptr<Deflater> zlib_deflater(int level);

/// These return null if ISA-L is not built in, or has no such level.
std::unique_ptr<Inflater> isal_inflater();
std::unique_ptr<Deflater> isal_deflater(int level);

}  // namespace profilt
