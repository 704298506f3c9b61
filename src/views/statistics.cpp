#include "views/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace profilt {
namespace {

/// Of all ways to choose `count` of `ranks`, the share whose sum is `least` or more.
double share_of_choices(const std::vector<std::size_t>& ranks, std::size_t count, std::size_t least) {
  const std::size_t sums = 2 * ranks.size() * count + 1;
  std::vector<std::vector<double>> ways(count + 1, std::vector<double>(sums));
  ways[0][0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t chosen = count; chosen > 0; --chosen) {
      for (std::size_t sum = rank; sum < sums; ++sum) ways[chosen][sum] += ways[chosen - 1][sum - rank];
    }
  }
  const std::span<const double> all = ways[count];
  return std::reduce(all.subspan(least).begin(), all.subspan(least).end()) /
         std::reduce(all.begin(), all.end());
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double rank_test(std::span<const double> low, std::span<const double> high) {
  constexpr std::size_t kLargestExact = 320;
  // The smaller side's ranks are added up. If that is `low`, they run the other way.
  const double sign = high.size() <= low.size() ? 1 : -1;
  const std::size_t count = std::min(low.size(), high.size());
  std::vector<double> values;
  for (const std::span<const double> side : {sign > 0 ? high : low, sign > 0 ? low : high}) {
    for (const double value : side) values.push_back(sign * value);
  }
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<std::size_t> ranks;  // Doubled, so that the mean rank of a tie is whole.
  std::size_t sum = 0;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<std::size_t>((first - sorted.begin()) + (end - sorted.begin()) + 1));
    if (ranks.size() <= count) sum += ranks.back();
  }
  if (count * values.size() <= kLargestExact) return share_of_choices(ranks, count, sum);

  const auto all = static_cast<double>(values.size());
  const auto chosen = static_cast<double>(count);
  double squares = 0;
  for (const std::size_t rank : ranks) squares += std::pow(static_cast<double>(rank) - (all + 1), 2);
  const double variance = chosen * (all - chosen) / (all * (all - 1)) * squares;
  if (variance == 0) return 1;
  return normal_tail((static_cast<double>(sum) - chosen * (all + 1) - 1) / std::sqrt(variance));
}

double least_chance(std::size_t low, std::size_t high) {
  double choices = 1;
  for (std::size_t i = 1; i <= low; ++i)
    choices = choices * static_cast<double>(high + i) / static_cast<double>(i);
  return 1 / choices;
}

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

double largest_discovery(std::vector<double> chances, double share) {
  std::ranges::sort(chances);
  for (std::size_t count = chances.size(); count > 0; --count) {
    if (chances[count - 1] <= share * static_cast<double>(count) / static_cast<double>(chances.size()))
      return chances[count - 1];
  }
  return -1;
}

}  // namespace profilt
