#pragma once

// Whether a figure really changed, or only differs as recordings of the same work do.

#include <cstddef>
#include <vector>

namespace profilt {

/// A change is real if chance would bring it about less often than this.
inline constexpr double kSignificance = 0.05;

/// The runs on each side with which a rank test can reach that.
inline constexpr std::size_t kEnoughRuns = 4;

/// One figure in every run. Neither side is empty.
struct Series {
  [[nodiscard]] bool is_repeated() const { return base.size() + now.size() > 2; }

  std::vector<double> base;
  std::vector<double> now;
};

/// A figure over the runs of one side.
struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
};

struct Difference {
  [[nodiscard]] double change() const;
  [[nodiscard]] bool is_real() const { return change() != 0 && !is_noise; }

  Spread base;
  Spread now;
  bool is_noise = false;  ///< False if there is no change.
};

/// Whether sampling alone explains it: within two standard deviations, for counts that have Poisson's
/// distribution. `sample_weight` is the largest of any run; see Model.
[[nodiscard]] bool is_sampling_noise(double base, double now, double sample_weight);

/// The chance of runs that differ so clearly, in the direction in which their medians do.
[[nodiscard]] double chance_of(const Series& series);

/// A figure that was singled out beforehand. One run a side is judged by its sampling, and more by their
/// ranks.
[[nodiscard]] Difference judge(const Series& series, double sample_weight);

/// The same figure of many functions.
///
/// Five runs a side fall wholly apart by chance for one function in 126, and no rank test can ask for more.
/// So a change must also be large for its noise, by a margin that grows with the number of functions. A
/// function's own runs are too few to measure that noise: it is taken to be at least what sampling and the
/// variation that is typical of all functions add up to.
[[nodiscard]] std::vector<Difference> judge_all(const std::vector<Series>& all, double sample_weight);

}  // namespace profilt
