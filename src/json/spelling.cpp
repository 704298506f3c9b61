#include "json/spelling.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace profilt::json {

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes.data(), bytes.size()); }

std::optional<std::string_view> unquote(std::string_view literal) {
  if (literal.find('\\') == std::string_view::npos) return literal.substr(1, literal.size() - 2);
  thread_local simdjson::dom::parser parser;
  std::string_view text;
  const simdjson::error_code error = parser.parse(literal.data(), literal.size()).get(text);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  // Early releases of simdjson 3 let some lone surrogates through.
  if (error != simdjson::SUCCESS || !is_utf8(text)) return std::nullopt;
  return text;
}

std::string unquote_lossy(std::string_view literal) {
  if (const auto text = unquote(literal)) return std::string(*text);
  constexpr std::size_t kUnit = 6;  // \uXXXX
  const auto decodes = [](const std::string& escapes) { return unquote('"' + escapes + '"').has_value(); };
  std::string mended(literal);
  for (std::size_t at = mended.find('\\'); at != std::string::npos; at = mended.find('\\', at + 2)) {
    if (mended[at + 1] != 'u' || decodes(mended.substr(at, kUnit))) continue;
    if (mended.compare(at + kUnit, 2, "\\u") == 0 && decodes(mended.substr(at, 2 * kUnit))) {
      at += kUnit;
    } else {
      mended.replace(at, kUnit, "\\ufffd");
    }
  }
  return std::string(unquote(mended).value_or(""));
}

void append_quoted(std::string& out, std::string_view text) {
  // Counting, unlike searching, compiles to vector code. Hardly any name needs an escape.
  const auto special = [](unsigned char c) { return c < 0x20 || c == '"' || c == '\\'; };
  if (std::count_if(text.begin(), text.end(), special) == 0 && is_utf8(text)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string quoted(std::string_view text) {
  std::string literal;
  append_quoted(literal, text);
  return literal;
}

double to_number(std::string_view json) {
  if (json == "true" || json == "false") return json == "true" ? 1 : 0;
  if (json.empty() || (json.front() != '-' && (json.front() < '0' || json.front() > '9'))) return kNull;
  int whole = 0;
  if (const auto read = std::from_chars(json.data(), json.data() + json.size(), whole);
      read.ec == std::errc() && read.ptr == json.data() + json.size()) {
    return whole;
  }
  thread_local simdjson::dom::parser parser;
  double value = 0;
  simdjson::error_code error = parser.parse(json.data(), json.size()).get(value);
  // It refuses an integer beyond 64 bits, but not the same with an exponent.
  if (error != simdjson::SUCCESS) error = parser.parse(std::string(json) + "e0").get(value);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  return error == simdjson::SUCCESS ? value : json.front() == '-' ? -HUGE_VAL : HUGE_VAL;
}

void append_number(std::string& out, double value) {
  constexpr double kExactIntegers = 0x1p53;
  if (std::abs(value) < kExactIntegers && value == std::trunc(value)) {
    const fmt::format_int digits(static_cast<std::int64_t>(value));
    out.append(digits.data(), digits.size());
  } else {
    out += std::isfinite(value) ? fmt::to_string(value) : "null";
  }
}

std::string number_text(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

}  // namespace profilt::json
