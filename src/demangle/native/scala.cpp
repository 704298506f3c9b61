// Scala Native's symbols, by the grammar in its contributors' guide. They print as in samply, where it reads
// all of a symbol.

#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "demangle/characters.h"
#include "demangle/demangler.h"
#include "demangle/languages.h"
#include "demangle/native/linker_suffix.h"

namespace profilt {
namespace {

constexpr int kMaxDepth = 64;

constexpr std::pair<std::string_view, std::string_view> kBasicTypes[] = {
    {"z", "Boolean"}, {"c", "Char"},    {"b", "Byte"},       {"s", "Short"},        {"i", "Int"},
    {"j", "Long"},    {"w", "Size"},    {"f", "Float"},      {"d", "Double"},       {"u", "Unit"},
    {"l", "Null"},    {"n", "Nothing"}, {"v", "<c vararg>"}, {"R_", "<c pointer>"},
};

std::string_view abbreviated(std::string_view type) {
  if (type == "java.lang.Object" || type == "java.lang.String" || type == "java.lang.Throwable")
    consume(type, "java.lang.");
  consume(type, "scala.collection.immutable.");
  return type;
}

/// Each step removes what it reads. After a fault nothing is left, so that every loop ends.
class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string definition(int depth) {
    if (consume(rest_, "T")) return name();
    expect("M");
    const std::string owner = name();
    return owner + '.' + member(depth + 1);
  }

 private:
  std::string fail() {
    failed_ = true;
    rest_ = {};
    return {};
  }

  void expect(std::string_view text) {
    if (!consume(rest_, text)) fail();
  }

  /// Its length counts UTF-16 units, as the compiler's strings do.
  std::string name() {
    if (!is_digit(peek(rest_)) || rest_.front() == '0') return fail();
    int units = 0;
    for (const char digit : take(rest_, count_leading(rest_.substr(0, 5), is_digit)))
      units = units * 10 + digit - '0';
    const bool is_parted = consume(rest_, "-");
    if (is_parted != is_one_of(peek(rest_), "-0123456789")) return fail();

    std::string text;
    while (units > 0) {
      const auto code = take_utf8(rest_);
      if (!code || is_surrogate(*code) || is_control(*code)) return fail();
      append_utf8(*code, text);
      units -= *code > 0xffff ? 2 : 1;
    }
    return units == 0 ? text : fail();
  }

  std::string member(int depth) {
    if (depth > kMaxDepth) return fail();
    switch (const char kind = peek(take(rest_, 1))) {
      case 'C':
      case 'G':
        return name();
      case 'I':
        consume(rest_, "E");
        return "<clinit>";
      case 'R':
        return fmt::format("<init>({})", fmt::join(types(depth), ","));
      case 'K': {  // A copy that the optimiser made for narrower types.
        const std::string original = member(depth + 1);
        return fmt::format("{} <for {}>", original, fmt::join(types(depth), ","));
      }
      case 'F':
      case 'D':
      case 'P': {
        std::string text = name();
        if (kind != 'F') text += signature(depth, ": ", false);
        return kind == 'P' ? text : scope(depth) + text;
      }
      default:
        return fail();
    }
  }

  std::string scope(int depth) {
    const char kind = peek(take(rest_, 1));
    if (kind == 'P' || kind == 'p') return "<private[" + definition(depth) + "]>";
    return kind == 'O' || kind == 'o' ? "" : fail();
  }

  /// Parameters, and then the result.
  std::string signature(int depth, std::string_view arrow, bool shows_empty_list) {
    std::vector<std::string> list = types(depth);
    if (list.empty()) return fail();
    const std::string result = std::string(arrow) + list.back();
    list.pop_back();
    return list.empty() && !shows_empty_list ? result : fmt::format("({}){}", fmt::join(list, ","), result);
  }

  std::vector<std::string> types(int depth) {
    std::vector<std::string> list;
    while (!failed_ && !consume(rest_, "E")) list.push_back(type(depth + 1));
    return list;
  }

  std::string type(int depth) {
    if (depth > kMaxDepth) return fail();
    for (const auto& [code, spelling] : kBasicTypes) {
      if (consume(rest_, code)) return std::string(spelling);
    }
    if (consume(rest_, "R")) return signature(depth, " => ", true);
    if (consume(rest_, "S")) return fmt::format("CStruct[{}]", fmt::join(types(depth), ","));

    const bool nullable = consume(rest_, "L");
    if (consume(rest_, "A")) {
      const std::string element = type(depth + 1);
      const bool is_sized = !nullable && !take_while(rest_, is_digit).empty();
      expect("_");
      return (is_sized ? "CArray[" : "Array[") + element + ']';
    }
    consume(rest_, "X");
    return nullable ? std::string(abbreviated(name())) : name();
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

bool append_scala(std::string_view symbol, const DemangleOptions&, std::string& out) {
  const bool stripped = !consume(symbol, "_");
  consume(symbol, "_");
  if (!consume(symbol, "S") || !is_one_of(peek(symbol), "MT") || !is_digit(peek(symbol, 1))) return false;

  Parser parser(symbol);
  const std::string name = parser.definition(0);
  if (parser.failed() || name.size() > Demangler::kMaxSymbolSize) return false;
  // Without the underscore, C's "ST4_foo" and "SM3_abI" would pass.
  if (stripped && (!contains(name, ".") || name.front() == '_')) return false;
  return append_linker_suffix(parser.rest(), out += name);
}

}  // namespace profilt
