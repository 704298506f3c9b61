#include "views/change_text.h"

#include <fmt/format.h>

#include <cmath>

#include "views/figures.h"

namespace profilt {
namespace {

std::string change_text(const Difference& difference, const std::string& unit) {
  const double change = difference.change();
  const double base = difference.base.median;
  return (difference.is_noise ? "~" : "") +
         with_sign(base == 0 ? rounded(change, unit) : percent(change, base), change);
}

std::string runs_text(const Comparison& comparison) {
  return fmt::format("{} and the base's {}", counted(comparison.runs, "run"), comparison.base_runs);
}

std::string too_few_text(const Comparison& comparison) {
  return fmt::format("{} are too few to tell a change from chance; {} on each side would do",
                     runs_text(comparison), kEnoughRuns);
}

}  // namespace

std::string spread_text(const Spread& spread) {
  if (spread.median == 0) return "";
  return fmt::format("±{:.0f}%", 50 * (spread.most - spread.least) / std::abs(spread.median));
}

std::string wall_time_line(const Difference& wall_ms, bool is_repeated) {
  constexpr double kInvisible = 0.0005;
  if (std::abs(wall_ms.change()) < kInvisible * wall_ms.base.median) return "";
  const auto figure = [&](const Spread& spread) {
    return fmt::format("{:.3f} s{}", spread.median / 1000, is_repeated ? ' ' + spread_text(spread) : "");
  };
  return fmt::format("Wall time {}, {} from the base's {}", figure(wall_ms.now), change_text(wall_ms, "ms"),
                     figure(wall_ms.base));
}

std::vector<std::string> summary_lines(const Comparison& comparison, const std::string& unit) {
  const Difference& whole = comparison.whole;
  const auto spread = [&](const Spread& side) {
    return comparison.is_repeated() ? ' ' + spread_text(side) : "";
  };
  std::vector lines{fmt::format("{} {}{}, {} from the base's {}{}", rounded(whole.now.median, unit), unit,
                                spread(whole.now), change_text(whole, unit), rounded(whole.base.median, unit),
                                spread(whole.base))};
  if (comparison.wall_ms) lines.push_back(wall_time_line(*comparison.wall_ms, comparison.is_repeated()));
  std::erase(lines, "");
  if (comparison.has_too_few_runs()) {
    lines.push_back(too_few_text(comparison));
  } else if (comparison.is_repeated()) {
    lines.push_back(fmt::format("Medians of {}, ± half their range; p = {:.3f} for the total",
                                runs_text(comparison), comparison.chance));
  }
  return lines;
}

std::vector<std::string> verdict_lines(const Comparison& comparison, double limit) {
  const double growth = comparison.growth();
  const bool is_over = growth > limit;
  const char* verdict = comparison.fails()              ? "Failed"
                        : comparison.has_too_few_runs() ? "Undecided"
                                                        : "Passed";
  std::vector lines{fmt::format("{}: the {}total {} by {:.2f}%, {} the limit of {}%", verdict,
                                comparison.is_repeated() ? "median " : "", growth < 0 ? "shrank" : "grew",
                                std::abs(growth), is_over ? "over" : "within", exact(limit))};
  const double base = comparison.whole.base.median;
  if (comparison.has_too_few_runs()) {
    lines[0] += ", but " + too_few_text(comparison);
  } else if (is_over && comparison.is_repeated()) {
    lines[0] += fmt::format("{} (p = {:.3f})", comparison.fails() ? "" : ", but the runs vary as much",
                            comparison.chance);
  } else if (is_over && !comparison.fails()) {
    lines[0] += ", but within sampling noise; record for longer";
  } else if (!comparison.is_repeated() &&
             is_sampling_noise(base, base * (1 + limit / 100), comparison.sample_weight)) {
    lines[0] += "; sampling noise alone can reach that limit, so record for longer";
  }
  if (!comparison.is_repeated())
    lines.emplace_back(
        "One run a side cannot show how much runs vary; compare two directories from record --runs 5");
  const std::optional<Difference>& wall = comparison.wall_ms;
  if (!is_over && wall && wall->is_real() && 100 * wall->change() > limit * wall->base.median)
    lines.push_back(fmt::format("The wall time grew by {}, which the gate does not judge",
                                percent(wall->change(), wall->base.median)));
  return lines;
}

}  // namespace profilt
