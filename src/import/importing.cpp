#include "import/importing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "json/compose.h"
#include "json/spelling.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {

void for_each_line(Source& text, const std::function<void(std::string_view)>& take) {
  const Buffer buffer(1 << 20);
  std::string pending;
  for (std::string_view piece; !(piece = text.fill(buffer.span())).empty();) {
    const std::size_t whole = piece.rfind('\n') + 1;
    if (whole > 0) {
      for (const std::string_view line : split_lines(pending.append(piece.substr(0, whole)))) take(line);
      pending.clear();
    }
    pending.append(piece.substr(whole));
  }
  for (const std::string_view line : split_lines(pending)) take(line);
}

double milliseconds_in(std::string_view unit) {
  struct Unit {
    std::string_view name;
    std::string_view symbol;
    double ms;
  };
  for (const auto& [name, symbol, ms] : {Unit{"nanosecond", "ns", 1e-6},
                                         {"microsecond", "us", 1e-3},
                                         {"millisecond", "ms", 1},
                                         {"second", "s", 1e3}}) {
    if (unit == symbol || unit.substr(0, unit.size() - (unit.ends_with('s') ? 1 : 0)) == name) return ms;
  }
  return 0;
}

CheckedJson::CheckedJson(const Seekable& text, std::vector<std::string_view> pointers, bool may_stay_open)
    : outline_(
          [pointers = std::move(pointers)](std::string_view pointer, json::Kind kind) {
            const bool is_listed = std::ranges::find(pointers, pointer) != pointers.end();
            using enum json::Outline::Take;
            return is_listed || (pointer.empty() && kind == json::Kind::kObject) ? kChildren : kPlace;
          },
          &text) {
  char last = 0;
  text.whole()->for_each_piece([&](std::string_view piece) {
    outline_.scanner().feed(piece);
    if (const std::size_t at = piece.find_last_not_of(" \t\r\n"); at != std::string_view::npos)
      last = piece[at];
  });
  if (may_stay_open && root().is(json::Kind::kArray) && (last == ',' || last == '}'))
    outline_.scanner().feed(last == ',' ? "0]" : "]");
  outline_.scanner().finish();
}

void for_each_element(json::Value array, std::string_view name,
                      const std::function<void(std::string_view)>& take) {
  if (!array.is(json::Kind::kArray)) throw BadInput(fmt::format("{} is not a list", name));
  // The bracket closes one that stayed open.
  json::Elements elements(json::sequence({[array] { return array.open(); }, json::fixed_text("]")}));
  std::size_t index = 0;
  for (std::string_view element; !(element = elements.next()).empty(); ++index) {
    try {
      take(element);
    } catch (const BadInput& fault) {
      throw BadInput(fmt::format("{}[{}]: {}", name, index, fault.what()));
    }
  }
}

std::string_view JsonObject::operator[](std::string_view key) const {
  const std::string_view value = json::find_member(children_, key);
  return value == "null" ? "" : value;
}

std::string JsonObject::text(std::string_view key) const {
  const std::string_view value = (*this)[key];
  if (value.starts_with('"')) return json::unquote_lossy(value);
  return std::isnan(json::to_number(value)) ? "" : std::string(value);
}

double JsonObject::number(std::string_view key, std::optional<double> fallback) const {
  const std::string_view value = (*this)[key];
  return value.empty() && fallback ? *fallback : number_in(value, key);
}

double number_in(std::string_view json, std::string_view what) {
  constexpr double kLargest = 1e30;
  const double number = json.ends_with('e') ? json::kNull : json::to_number(json);
  if (std::abs(number) <= kLargest) return number;
  throw BadInput(fmt::format("{} is {}", what,
                             json.empty()         ? "missing"
                             : std::isnan(number) ? "not a number"
                                                  : "too large"));
}

}  // namespace profilt
