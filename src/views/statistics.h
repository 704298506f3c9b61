#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace profilt {

/// `values` must not be empty.
[[nodiscard]] double median(std::vector<double> values);

/// The one-sided Mann-Whitney test: the chance that `high` would rank at least as far above `low` if both
/// came from one distribution. Exact, also with ties, up to a dozen values a side; beyond, the normal
/// approximation.
[[nodiscard]] double rank_test(std::span<const double> low, std::span<const double> high);

/// The least that `rank_test` can give for so many values.
[[nodiscard]] double least_chance(std::size_t low, std::size_t high);

/// The chance that a standard normal variable exceeds `z`.
[[nodiscard]] double normal_tail(double z);

/// Benjamini and Hochberg's rule: the largest of `chances` to accept, so that of all that are accepted only
/// `share` are expected to be accidents. Negative if none.
[[nodiscard]] double largest_discovery(std::vector<double> chances, double share);

}  // namespace profilt
