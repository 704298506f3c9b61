#include "views/statistics.h"

#include <random>

#include "support/catch.h"
#include "views/noise.h"

namespace profilt::test {
namespace {

using Values = std::vector<double>;

// The figures are SciPy's, from mannwhitneyu and false_discovery_control.
TEST_CASE("the rank test and the rule for discoveries agree with SciPy") {
  CHECK(rank_test(Values{1, 2, 4, 5, 7}, Values{3, 6, 8, 9, 11}) == Approx(0.047619048));
  CHECK(rank_test(Values{1, 2, 2, 3}, Values{2, 3, 3, 5, 5, 6, 7}) == Approx(0.03030303));
  Values low(25);
  Values high(20);
  for (std::size_t i = 0; i < low.size(); ++i) low[i] = static_cast<double>(i % 9);
  for (std::size_t i = 0; i < high.size(); ++i) high[i] = static_cast<double>(i % 11 + 2);
  CHECK(rank_test(low, high) == Approx(0.0018544387));
  CHECK(rank_test(Values(30, 1), Values(30, 1)) == 1);
  CHECK(largest_discovery({0.3, 0.001, 0.012, 0.029, 0.045}, 0.05) == 0.029);
  CHECK(largest_discovery({0.04, 0.9}, 0.05) < 0);
}

TEST_CASE("three runs a side can show nothing, and four can") {
  CHECK(judge({{1, 2, 3}, {11, 12, 13}}, 0).is_noise);
  CHECK(least_chance(3, 3) >= kSignificance);
  CHECK(judge({{1, 2, 3, 4}, {11, 12, 13, 14}}, 0).is_real());
  CHECK(least_chance(kEnoughRuns, kEnoughRuns) == Approx(rank_test(Values{1, 2, 3, 4}, Values{5, 6, 7, 8})));
}

TEST_CASE("among thousands of functions, chance makes few changes real and hides no large one") {
  constexpr int kComparisons = 20;
  std::mt19937 random(GENERATE(1U, 2U));
  const auto runs = [&](double mean) {
    Values values(5);
    for (double& value : values)
      value = std::poisson_distribution(mean * std::normal_distribution(1.0, 0.05)(random))(random);
    return values;
  };
  int accidents = 0;
  for (int comparison = 0; comparison < kComparisons; ++comparison) {
    std::vector<Series> all{{runs(1000), runs(1500)}};
    for (int rank = 1; rank < 2000; ++rank) all.push_back({runs(20'000.0 / rank), runs(20'000.0 / rank)});
    const std::vector<Difference> judged = judge_all(all, 1);
    CHECK(judged.front().is_real());
    accidents +=
        static_cast<int>(std::count_if(judged.begin() + 1, judged.end(), std::mem_fn(&Difference::is_real)));
  }
  CHECK(accidents <= kComparisons / 2);
}

}  // namespace
}  // namespace profilt::test
