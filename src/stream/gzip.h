#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "stream/codec.h"
#include "stream/source.h"

namespace profilt {

inline constexpr std::string_view kGzipMagic = "\x1f\x8b";

/// Whether `path` ends in `suffix`, which is in lower case, in any letter case.
bool has_extension(std::string_view path, std::string_view suffix);

/// The contents of every member of `compressed`. Reading throws BadInput if it is truncated or corrupt.
/// Uses the fastest inflater unless given one.
SourcePtr gunzip(SourcePtr compressed, std::unique_ptr<Inflater> inflater = nullptr);

/// A stretch of a gzip member, compressed without regard to the others.
struct GzipPiece {
  std::string_view deflated;
  std::uint32_t crc = 0;
  std::size_t size = 0;
};

/// Makes pieces. Each thread has its own.
class GzipCompressor {
 public:
  explicit GzipCompressor(int level);

  /// The result is valid until the next call.
  GzipPiece compress(std::string_view bytes);

 private:
  std::unique_ptr<Deflater> deflater_;
  Buffer buffer_{0};
};

/// The bytes around pieces that make them one member, which is all that samply and browsers read.
class GzipFrame {
 public:
  static std::string_view header();
  void add(const GzipPiece& piece);
  [[nodiscard]] std::string trailer() const;

 private:
  std::uint32_t crc_ = 0;
  std::uint32_t size_ = 0;  // Modulo 2^32, as the format has it.
};

}  // namespace profilt
