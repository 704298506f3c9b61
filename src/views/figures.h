#pragma once

// How the views spell numbers, and cut lists short.

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace profilt {

/// `weight` without the noise that adding fractions leaves, so that equal sums compare equal.
[[nodiscard]] double denoised(double weight);

/// For programs: every digit that means something.
[[nodiscard]] std::string exact(double weight);

/// For people: whole numbers in full, and times with the two decimals that gprof gives them.
[[nodiscard]] std::string rounded(double weight, std::string_view unit);

/// "12.3%", and "0.0%" of nothing.
[[nodiscard]] std::string percent(double part, double whole);

/// `number`, which spells `value`, with a plus if that is positive.
[[nodiscard]] std::string with_sign(const std::string& number, double value);

[[nodiscard]] std::string plural(std::string_view noun);

/// "1 process", "2 libraries"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

template <typename Item>
std::span<const Item> at_most(std::size_t count, const std::vector<Item>& items) {
  return std::span(items).first(std::min(count, items.size()));
}

}  // namespace profilt
