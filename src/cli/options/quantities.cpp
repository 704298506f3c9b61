#include "cli/options/quantities.h"

#include <fmt/format.h>
#include <strings.h>

#include <cmath>
#include <cstdlib>
#include <optional>

#include "cli/command.h"

namespace profilt::cli {
namespace {

using Units = std::initializer_list<std::pair<const char*, double>>;

std::optional<double> quantity(const std::string& text, Units units) {
  const std::string digits = text.substr(0, text.find_first_not_of("0123456789."));
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  for (const auto& [name, factor] : units) {
    if (strcasecmp(name, &text[digits.size()]) == 0) return number * factor;
  }
  return std::nullopt;
}

}  // namespace

double parse_duration(const std::string& option, const std::string& text) {
  const auto ms = quantity(
      text, {{"", 1e3}, {"ns", 1e-6}, {"us", 1e-3}, {"µs", 1e-3}, {"ms", 1}, {"s", 1e3}, {"min", 6e4}});
  if (!ms) throw UsageError(fmt::format("{}: '{}' is not a time such as 1.5s, 200ms or 50us", option, text));
  return std::round(*ms * 1e6) / 1e6;  // 1.1 times 1,000 is not 1,100.
}

std::uint64_t parse_size(const std::string& option, const std::string& text) {
  const auto bytes = quantity(text, {{"", 1},
                                     {"B", 1},
                                     {"k", 1e3},
                                     {"kB", 1e3},
                                     {"M", 1e6},
                                     {"MB", 1e6},
                                     {"G", 1e9},
                                     {"GB", 1e9},
                                     {"KiB", 0x1p10},
                                     {"MiB", 0x1p20},
                                     {"GiB", 0x1p30}});
  if (!bytes || *bytes < 1 || *bytes > 1e18)
    throw UsageError(fmt::format("{}: '{}' is not a size such as 800k, 25M or 150MiB", option, text));
  return static_cast<std::uint64_t>(*bytes + 1e-3);
}

double parse_percent(const std::string& option, const std::string& text) {
  const auto percent = quantity(text, {{"", 1}, {"%", 1}});
  if (!percent)
    throw UsageError(fmt::format("{} takes a percentage such as 5 or 0.5, not '{}'", option, text));
  return *percent;
}

std::string size_text(double bytes) {
  if (bytes < 1e3) return fmt::format("{:.0f} B", bytes);
  if (bytes < 1e6) return fmt::format("{:.1f} kB", bytes / 1e3);
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace profilt::cli
