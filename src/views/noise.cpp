#include "views/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "views/figures.h"
#include "views/statistics.h"

namespace profilt {
namespace {

Spread spread_of(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return {median(values), least, most};
}

/// How a figure varies from run to run.
struct Variation {
  explicit Variation(const Series& series) {
    double distance = 0;
    for (const std::vector<double>* side : {&series.base, &series.now}) {
      const double middle = median(*side);
      for (const double value : *side) {
        distance += std::abs(value - middle);
        level += std::abs(value);
      }
    }
    const auto runs = static_cast<double>(series.base.size() + series.now.size());
    level /= runs;
    // From the mean distance, which one disturbed run raises less than it would the squares.
    variance = std::numbers::pi / 2 * std::pow(distance / (runs - 2), 2);
  }

  double level = 0;
  double variance = 0;
};

/// The variance beyond sampling's, as a share of the level's square, of the functions that have enough
/// samples to show it.
double typical_excess(const std::vector<Variation>& all, double sample_weight) {
  constexpr double kEnoughSamples = 25;
  std::vector<double> excesses;
  for (const Variation& each : all) {
    if (each.level > kEnoughSamples * sample_weight)
      excesses.push_back((each.variance - each.level * sample_weight) / (each.level * each.level));
  }
  return excesses.empty() ? 0 : std::max(0.0, median(excesses));
}

/// Hodges and Lehmann's estimate, which is as robust as the medians' difference and less noisy.
double shift_of(const Series& series) {
  std::vector<double> differences;
  for (const double now : series.now) {
    for (const double base : series.base) differences.push_back(now - base);
  }
  return median(differences);
}

/// For each, the chance of so large a shift in either direction.
std::vector<double> chances_of_shifts(const std::vector<Series>& all, double sample_weight) {
  const std::vector<Variation> variations(all.begin(), all.end());
  const double excess = typical_excess(variations, sample_weight);
  std::vector<double> chances;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double level = variations[i].level;
    const double variance = std::max(variations[i].variance, level * sample_weight + excess * level * level);
    const double error = std::sqrt(variance / static_cast<double>(all[i].base.size()) +
                                   variance / static_cast<double>(all[i].now.size()));
    const double shift = std::abs(shift_of(all[i]));
    chances.push_back(shift == 0 ? 1 : error == 0 ? 0 : 2 * normal_tail(shift / error));
  }
  return chances;
}

}  // namespace

double Difference::change() const { return denoised(now.median - base.median); }

bool is_sampling_noise(double base, double now, double sample_weight) {
  return std::abs(now - base) <= 2 * std::sqrt((std::abs(base) + std::abs(now)) * sample_weight);
}

double chance_of(const Series& series) {
  return median(series.now) < median(series.base) ? rank_test(series.now, series.base)
                                                  : rank_test(series.base, series.now);
}

Difference judge(const Series& series, double sample_weight) {
  Difference difference{spread_of(series.base), spread_of(series.now)};
  if (difference.change() == 0) return difference;
  difference.is_noise = series.is_repeated()
                            ? chance_of(series) >= kSignificance
                            : is_sampling_noise(series.base[0], series.now[0], sample_weight);
  return difference;
}

std::vector<Difference> judge_all(const std::vector<Series>& all, double sample_weight) {
  const bool is_repeated = !all.empty() && all.front().is_repeated();
  const std::vector<double> chances =
      is_repeated ? chances_of_shifts(all, sample_weight) : std::vector<double>();
  const double largest = largest_discovery(chances, kSignificance);
  std::vector<Difference> differences;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!is_repeated || chances[i] <= largest) {
      differences.push_back(judge(all[i], sample_weight));
    } else {
      Difference& difference =
          differences.emplace_back(Difference{spread_of(all[i].base), spread_of(all[i].now)});
      difference.is_noise = difference.change() != 0;
    }
  }
  return differences;
}

}  // namespace profilt
