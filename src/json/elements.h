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

/// The value of the last member called `key`, or "".
std::string_view find_member(std::span<const Child> children, std::string_view key);

/// Puts `replacement` in place of `part`, which points into `json`.
inline void replace_part(std::string& json, std::string_view part, const std::string& replacement) {
  json.replace(static_cast<std::size_t>(part.data() - json.data()), part.size(), replacement);
}

/// Reads an array an element at a time. Memory follows the largest element.
class Elements {
 public:
  explicit Elements(SourcePtr array, const Kernel& kernel = kernels().front());

  /// The next element, valid until the next call; "" after the last.
  std::string_view next();

  /// Likewise, but of a string longer than kMaxString only the start is held, without a closing quote.
  std::string_view next_shortened();

  /// Where in the array the element read last ends, and its whole size.
  [[nodiscard]] std::uint64_t offset() const { return last_end_; }
  [[nodiscard]] std::uint64_t last_size() const { return last_size_; }

  /// Fills `indexes` as `to_index` would. Returns how many there were.
  std::size_t read_indexes(std::span<std::uint32_t> indexes);

  /// Passes over the rest, and returns how many elements that was.
  std::uint64_t count();

 private:
  bool refill();
  bool find_element();
  std::string_view take(const char* end);

  SourcePtr source_;
  Kernel kernel_;
  Buffer buffer_{1 << 15};
  const char* at_;
  const char* end_;
  std::uint64_t read_ = 0;
  std::uint64_t last_end_ = 0;
  std::uint64_t last_size_ = 0;
  std::string shortened_;
};

}  // namespace profilt::json
