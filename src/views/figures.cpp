#include "views/figures.h"

#include <fmt/format.h>

#include <cmath>

#include "json/spelling.h"

namespace profilt {
namespace {

std::string fixed(double value, int decimals) {
  return fmt::format("{:.{}f}", value + 0.0, decimals);  // Adding makes -0 into 0.
}

bool is_whole(double value) { return value == std::round(value); }

}  // namespace

double denoised(double weight) { return is_whole(weight) ? weight : std::round(weight * 1e9) / 1e9; }

std::string exact(double weight) {
  weight = denoised(weight);
  if (std::isfinite(weight) && is_whole(weight)) return fixed(weight, 0);
  return json::number_text(weight);
}

std::string rounded(double weight, std::string_view unit) {
  return fixed(denoised(weight), unit == "seconds" || unit == "ms" || !is_whole(denoised(weight)) ? 2 : 0);
}

std::string percent(double part, double whole) { return fixed(whole == 0 ? 0 : 100 * part / whole, 1) + '%'; }

std::string with_sign(const std::string& number, double value) { return value > 0 ? '+' + number : number; }

std::string plural(std::string_view noun) {
  return noun == "library" ? "libraries" : std::string(noun) + (noun.ends_with('s') ? "es" : "s");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}", count, count == 1 ? std::string(noun) : plural(noun));
}

}  // namespace profilt
