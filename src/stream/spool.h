#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "os/file.h"
#include "stream/source.h"

namespace profilt {

/// Bytes kept for reading again: the first megabyte in memory, the rest in a temporary file with no name.
class Spool final : public Seekable {
 public:
  Spool() = default;
  explicit Spool(std::string_view bytes) { append(bytes); }
  explicit Spool(Source& source) { append(source); }

  void append(std::string_view bytes);
  void append(Source& source);

  /// For bytes that are kept only to save time. Once that has failed it always does, and what was appended
  /// before can still be read.
  [[nodiscard]] bool append_if_room(std::string_view bytes);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Returns 0 only at or past the end.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

  [[nodiscard]] SourcePtr open(std::uint64_t begin, std::uint64_t end) const override;

 private:
  std::string start_;
  File rest_;
  std::uint64_t size_ = 0;
  bool is_full_ = false;
};

}  // namespace profilt
