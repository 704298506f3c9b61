#pragma once

// Takes apart JSON that the scanner has accepted, and so checks only what keeps it within bounds.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/kernel.h"
#include "stream/source.h"

namespace profilt::json {

/// As an index: null or -1, and whatever else is not a whole number that fits.
inline constexpr std::uint32_t kNoIndex = UINT32_MAX;
inline constexpr std::uint32_t kBadIndex = UINT32_MAX - 1;

std::uint32_t to_index(std::string_view json);
std::uint32_t index_of(double value);

/// Appends each index and a comma. kNoIndex is spelled `none`.
void append_indexes(std::string& out, std::span<const std::uint32_t> indexes, std::string_view none,
                    const Kernel& kernel = kernels().front());

/// A child of an object or an array, as it is written.
struct Child {
  std::string_view key;  ///< With its quotes; empty in an array.
  std::string_view value;
};

/// Replaces `children` with those of `json`. A scalar has none.
void split(std::string_view json, std::vector<Child>& children);
std::vector<Child> split(std::string_view json);

/// The value of the last member called `key`, or "".
std::string_view find_member(std::span<const Child> children, std::string_view key);

/// Gives the last member called `key`, which `object` must have, another value.
void replace_member(std::string& object, std::string_view key, const std::string& json);

/// Finds the end of a value, in however many pieces that comes.
struct ValueEnd {
  /// How many of `bytes` belong to the value; npos if it may go on. It is then ready for the next value.
  std::size_t find(std::string_view bytes);

  std::size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
};

/// Reads from left to right. Throws BadInput if the text ends too soon. What is returned is valid until the
/// next call.
class Tokens {
 public:
  /// `json` must outlive this.
  explicit Tokens(std::string_view json) : rest_(json) {}
  explicit Tokens(SourcePtr json) : source_(std::move(json)), buffer_(std::in_place, 1 << 15) {}

  /// The next byte that is not white space, or 0 at the end.
  char peek();
  char take();

  /// Passes over the value or key that comes next, and returns at most its first `most` bytes.
  std::string_view value(std::size_t most = SIZE_MAX);

  /// Some of that value. Call nothing else while `is_within_value`.
  std::string_view part_of_value();
  [[nodiscard]] bool is_within_value() const { return is_within_value_; }

  /// Appends some of what comes before the next string or bracket, about as fast as it can be copied. Returns
  /// whether that has been reached.
  bool copy_scalars(std::string& out);

  /// How many bytes of a source have been passed.
  [[nodiscard]] std::uint64_t offset() const { return read_ - rest_.size(); }

 private:
  friend class Elements;

  bool refill();
  std::string_view advance(std::size_t size);

  SourcePtr source_;
  std::optional<Buffer> buffer_;
  std::uint64_t read_ = 0;
  std::string_view rest_;
  ValueEnd end_;
  bool is_within_value_ = false;
  std::string held_;
};

/// Reads an array an element at a time. Memory follows the largest element.
class Elements : private Tokens {
 public:
  explicit Elements(SourcePtr array) : Tokens(std::move(array)) { enter(); }
  explicit Elements(std::string_view array) : Tokens(array) { enter(); }

  /// Whether there is another element, which then starts at `offset`.
  bool find_next();
  using Tokens::offset;

  /// At most the first `most` bytes of the next element, valid until the next call; "" after the last.
  std::string_view next(std::size_t most = SIZE_MAX);

  /// Fills `indexes` as `to_index` would. Returns how many there were.
  std::size_t read_indexes(std::span<std::uint32_t> indexes, const Kernel& kernel = kernels().front());

  /// Passes over the rest, and returns how many elements that was.
  std::uint64_t count();

 private:
  void enter();
};

}  // namespace profilt::json
