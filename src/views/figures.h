#pragma once

// How the views spell numbers.

#include <string>
#include <string_view>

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

}  // namespace profilt
