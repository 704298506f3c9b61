#include "views/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "json/spelling.h"
#include "model/lines.h"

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
  std::string text;
  json::append_number(text, weight);
  return text;
}

std::string rounded(double weight, std::string_view unit) {
  return fixed(denoised(weight), unit == "seconds" || unit == "ms" || !is_whole(denoised(weight)) ? 2 : 0);
}

std::string percent(double part, double whole) { return fixed(whole == 0 ? 0 : 100 * part / whole, 1) + '%'; }

std::string json_array(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members) {
  std::string text = "{";
  for (const auto& [name, value] : members) {
    text.append(text.size() > 1 ? "," : "").append(json::quoted(name)).append(":").append(value);
  }
  return text + '}';
}

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char c : valid_utf8(text)) {
    switch (c) {
      case '&':
        html += "&amp;";
        break;
      case '<':
        html += "&lt;";
        break;
      case '>':
        html += "&gt;";
        break;
      case '"':
        html += "&quot;";
        break;
      case '\0':
        html += "\uFFFD";
        break;
      default:
        html += c;
    }
  }
  return html;
}

std::string fill(std::string_view page,
                 std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
  std::string html;
  for (std::size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const std::size_t close = page.find("}}", open);
    html += page.substr(0, open);
    for (const auto& [name, value] : values) {
      if (name == page.substr(open + 2, close - open - 2)) html += value;
    }
    page.remove_prefix(close + 2);
  }
  return html.append(page);
}

}  // namespace profilt
