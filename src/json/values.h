#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace profilt::json {

inline constexpr double kNull = std::numeric_limits<double>::quiet_NaN();

/// A list of doubles that takes half the memory while all are small integers or kNull, as indexes are.
class Values {
 public:
  [[nodiscard]] std::size_t size() const { return narrow_.size() + wide_.size(); }

  [[nodiscard]] double operator[](std::size_t at) const {
    if (!wide_.empty()) return wide_[at];
    return narrow_[at] == kNarrowNull ? kNull : narrow_[at];
  }

  void push_back(double value) {
    if (wide_.empty() && fits(value)) return narrow_.push_back(narrowed(value));
    widen();
    wide_.push_back(value);
  }

  /// Quicker, for a value that is known to be an index.
  void push_index(std::int32_t value) { wide_.empty() ? narrow_.push_back(value) : wide_.push_back(value); }

  /// The values at `places`, in that order.
  [[nodiscard]] Values select(const std::vector<std::uint32_t>& places) const {
    Values result;
    wide_.empty() ? gather(narrow_, places, result.narrow_) : gather(wide_, places, result.wide_);
    return result;
  }

  void set(std::size_t at, double value) {
    if (wide_.empty() && fits(value)) {
      narrow_[at] = narrowed(value);
    } else {
      widen();
      wide_[at] = value;
    }
  }

 private:
  static constexpr std::int32_t kNarrowNull = std::numeric_limits<std::int32_t>::min();

  template <typename T>
  static void gather(const std::vector<T>& from, const std::vector<std::uint32_t>& places,
                     std::vector<T>& to) {
    to.reserve(places.size());
    for (const std::uint32_t place : places) to.push_back(from[place]);
  }

  static bool fits(double value) {
    return std::abs(value) < 0x1p31 ? value == static_cast<std::int32_t>(value) : std::isnan(value);
  }

  static std::int32_t narrowed(double value) {
    return std::isnan(value) ? kNarrowNull : static_cast<std::int32_t>(value);
  }

  __attribute__((noinline)) void widen() {
    for (const std::int32_t value : narrow_) wide_.push_back(value == kNarrowNull ? kNull : value);
    narrow_ = std::vector<std::int32_t>();
  }

  // At most one of them holds anything.
  std::vector<std::int32_t> narrow_;
  std::vector<double> wide_;
};

}  // namespace profilt::json
