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

/// A place in a gzip file from which reading can go on.
struct GzipMark {
  std::unique_ptr<Inflater> inflater;  ///< Null at the start, for the fastest one.
  std::uint64_t offset = 0;            ///< In the compressed data.
  bool between_members = false;
};

/// The contents of every member. Reading throws BadInput if the data is truncated or corrupt.
class GzipSource final : public Source {
 public:
  /// `compressed` starts at the mark's offset.
  explicit GzipSource(SourcePtr compressed, const GzipMark& from = {});

  std::size_t read(std::span<char> buffer) override;

  [[nodiscard]] GzipMark mark() const { return {inflater_->clone(), offset(), between_members_}; }

 private:
  [[nodiscard]] std::uint64_t offset() const { return consumed_ - pending_.size(); }
  bool refill();
  bool find_member();
  [[noreturn]] void fail(const std::string& cause) const;

  SourcePtr compressed_;
  std::unique_ptr<Inflater> inflater_;
  Buffer buffer_{1 << 16};
  std::string_view pending_;
  std::uint64_t consumed_;
  bool between_members_;
};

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
