#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace profilt {

/// A stream of bytes, read once.
class Source {
 public:
  virtual ~Source() = default;

  /// Reads at least one byte into `buffer`, which is not empty. Returns 0 at the end, however often it is
  /// asked.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// Reads until `buffer` is full or the stream ends.
  std::string_view fill(std::span<char> buffer);

  /// Shows `look` the rest in pieces, for as long as it returns true.
  void read_while(const std::function<bool(std::string_view)>& look);
  void for_each_piece(const std::function<void(std::string_view)>& take);

  std::string read_all();

  /// Reads the rest, and returns its size.
  std::uint64_t drain();
};

using SourcePtr = std::unique_ptr<Source>;

/// Bytes that can be read again, from anywhere. Sources must not outlive it.
class Seekable {
 public:
  virtual ~Seekable() = default;

  /// From `begin` up to `end`, or to the last byte if that comes first.
  [[nodiscard]] virtual SourcePtr open(std::uint64_t begin, std::uint64_t end) const = 0;
  [[nodiscard]] SourcePtr whole() const { return open(0, UINT64_MAX); }

  /// Whether reading a part again means inflating it again.
  [[nodiscard]] virtual bool is_compressed() const { return false; }

  /// Says that `bytes`, a chunk of a pipeline over the whole, will be read again. It only saves time.
  virtual void keep(std::uint64_t /*offset*/, std::string_view /*bytes*/) const {}
};

/// Moves as much of `bytes` as fits into `buffer`, and returns how much that was.
std::size_t move_bytes(std::string_view& bytes, std::span<char> buffer);

/// Reads bytes that outlive it.
class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(std::span<char> buffer) override { return move_bytes(rest_, buffer); }

 private:
  std::string_view rest_;
};

/// Makes a source of a function with the contract of Source::read.
template <typename Read>
SourcePtr source_from(Read read) {
  struct Adapter final : Source {
    explicit Adapter(Read&& function) : read_some(std::move(function)) {}
    std::size_t read(std::span<char> buffer) override { return read_some(buffer); }
    Read read_some;
  };
  return std::make_unique<Adapter>(std::move(read));
}

/// Reads bytes that it keeps.
SourcePtr string_source(std::string bytes);

/// Reads what `append` adds to a string, calling it for more until it returns false.
SourcePtr generate(std::function<bool(std::string& out)> append);

/// At most the first `size` bytes of `source`.
SourcePtr first_bytes(SourcePtr source, std::uint64_t size);

/// Reads each source that `next` returns in turn, until that returns null.
SourcePtr concatenate(std::function<SourcePtr()> next);

/// Bytes that are not zeroed first, so that a small file touches few pages of a large buffer. They start on a
/// page: AMD processors copy from the page cache four times slower to an address just past one, which malloc
/// returns.
class Buffer {
 public:
  // Aligned by hand, since glibc cannot reuse the holes that its own aligned allocations leave.
  explicit Buffer(std::size_t size) : storage_(new char[size + kPage]) {
    span_ = {storage_.get() + -reinterpret_cast<std::uintptr_t>(storage_.get()) % kPage, size};
  }

  [[nodiscard]] std::span<char> span() const { return span_; }

 private:
  static constexpr std::size_t kPage = 4096;

  std::unique_ptr<char[]> storage_;
  std::span<char> span_;
};

}  // namespace profilt
