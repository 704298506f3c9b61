#include "passes/pattern_syntax.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cwctype>
#include <optional>
#include <vector>

#include "demangle/characters.h"
#include "json/spelling.h"
#include "os/utf8_scope.h"
#include "profilt/error.h"

namespace profilt {
namespace {

constexpr std::wint_t kCodePoints = 0x110000;
constexpr std::size_t kLongestSpelling = 64 << 20;
constexpr std::string_view kZeroWidth[] = {"|", "^", "$", R"(\A)", R"(\z)", R"(\b)", R"(\B)"};

// Macros, so that the literals below can be joined.
#define ESCAPE R"(\\(?:[pPx]\{[^}]*\}|[pP].|x..|[0-7]{1,3}|.))"
#define MEMBER R"(\[:\^?[a-z]+:\]|\[\..\.\]|\[=.=\]|)" ESCAPE R"(|[^\]\\])"

std::vector<std::string> split(std::string_view text, const RE2& token) {
  std::vector<std::string> tokens;
  for (re2::StringPiece rest(text.data(), text.size()); !rest.empty();) {
    if (RE2::Consume(&rest, token, &tokens.emplace_back())) continue;
    throw Error(rest[0] == '[' ? "a [ is not closed" : "it ends in a backslash, or is not UTF-8");
  }
  return tokens;
}

std::vector<std::string> tokens_of(std::string_view expression) {
  static const RE2 token(R"((?s)(\\Q.*?(?:\\E|$)|)" ESCAPE R"(|\[\^?\]?(?:)" MEMBER R"()*\])"
                         R"(|\(\?(?:P?<\w+>|[imsU-]*[:)])?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|[^\\\[]))");
  return split(expression, token);
}

/// The C library's class as ranges, for use inside brackets. Its tables are what POSIX expressions go by.
std::string ranges_of(const std::string& name, bool negated) {
  const Utf8Scope utf8;
  const std::wctype_t type = std::wctype(name == "word" ? "alnum" : name.c_str());
  if (type == 0) throw Error(fmt::format("there is no class [:{}:]", name));
  const auto has = [&](std::wint_t c) {
    return c < kCodePoints && (std::iswctype(c, type) != 0 || (c == '_' && name == "word")) != negated;
  };
  std::string ranges;
  for (std::wint_t c = 0; c < kCodePoints; ++c) {
    if (!has(c)) continue;
    const std::wint_t first = c;
    while (has(c + 1)) ++c;
    ranges += fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", first, c);
  }
  return ranges;
}

/// One character, escape or named class, for use inside brackets.
std::string spell_member(const std::string& member, bool ignore_case) {
  if (member == R"(\w)" || member == R"(\W)") return ranges_of("word", member[1] == 'W');
  if (member == R"(\s)" || member == R"(\S)") return ranges_of("space", member[1] == 'S');
  if (member.starts_with("[.") || member.starts_with("[=")) {
    return RE2::QuoteMeta(member.substr(2, member.size() - 4));
  }
  if (member.starts_with("[:")) {
    const bool negated = member[2] == '^';
    const std::string name(member.begin() + (negated ? 3 : 2), member.end() - 2);
    return ranges_of(ignore_case && (name == "upper" || name == "lower") ? "alpha" : name, negated);
  }
  if (member[0] == '\\' && character_size(member, 1) > 1) return member.substr(1);
  return member == "-" || member[0] == '\\' ? member : RE2::QuoteMeta(member);
}

/// A token that matches one character.
std::string spell_character(const std::string& token, bool ignore_case) {
  static const RE2 member("(?s)(" MEMBER R"(|\]))");
  if (token == ".") return token;
  if (token[0] != '[') return '[' + spell_member(token, ignore_case) + ']';
  std::string set = token[1] == '^' ? "[^" : "[";
  for (const std::string& each : split(token.substr(set.size(), token.size() - set.size() - 1), member)) {
    set += spell_member(each, ignore_case);
  }
  return set + ']';
}

/// Counts are written out, because RE2 refuses those that multiply to more than 1,000.
std::string spell_repetition(const std::string& operand, const std::string& token) {
  static const RE2 counted(R"(\{(\d+)(,?)(\d*)\}(\??))");
  const std::string group = "(?:" + operand + ')';
  if (token[0] != '{') return group + token;

  unsigned short least = 0;
  std::string comma, limit, lazy;
  const bool fits = RE2::FullMatch(token, counted, &least, &comma, &limit, &lazy);
  unsigned short most = least;
  if (!fits || (!limit.empty() && !RE2::FullMatch(limit, "(.+)", &most)) || most < least ||
      most * group.size() > kLongestSpelling) {
    throw Error(fmt::format("{} is out of range", token));
  }
  std::string copies;
  for (int i = 0; i < most; ++i) copies.append(group).append(i < least ? "" : '?' + lazy);
  return !comma.empty() && limit.empty() ? copies + group + '*' + lazy : copies;
}

/// Writes tokens out one by one, and remembers where the operand of a repetition would start.
class Speller {
 public:
  Speller(bool padded, bool ignore_case) : padded_(padded), ignore_case_(ignore_case) {}

  void add(const std::string& token) {
    if (token[0] == '*' || token[0] == '+' || token[0] == '?' || (token[0] == '{' && token != "{")) {
      if (!operand_) throw Error(fmt::format("{} has nothing to repeat", token));
      text_.replace(*operand_, std::string::npos, spell_repetition(text_.substr(*operand_), token));
    } else if (token[0] == '(') {
      open_group(token);
    } else if (token == ")" && !groups_.empty()) {
      text_ += token;
      operand_ = groups_.back();
      groups_.pop_back();
    } else if (token.starts_with(R"(\Q)")) {
      add_literal(token.substr(2, token.size() - (token.ends_with(R"(\E)") ? 4 : 2)));
    } else if (std::ranges::count(kZeroWidth, token) > 0) {
      text_ += token;
      operand_.reset();
    } else {
      add_character(spell_character(token, ignore_case_));
    }
  }

  [[nodiscard]] std::string text() const { return padded_ ? R"((?:\C.\C)*?()" + text_ + ')' : text_; }

 private:
  void open_group(const std::string& token) {
    if (token == "(?") throw Error("this (? form is not supported");
    if (token.back() != ')') groups_.push_back(text_.size());
    text_ += token == "(" || token.back() == '>' ? "(?:" : token;
    operand_.reset();
  }

  void add_literal(const std::string& literal) {
    for (std::size_t at = 0; at < literal.size(); at += character_size(literal, at)) {
      add_character(RE2::QuoteMeta(literal.substr(at, character_size(literal, at))));
    }
  }

  void add_character(const std::string& spelling) {
    operand_ = text_.size();
    text_ += padded_ ? R"(\C)" + spelling + R"(\C)" : spelling;
  }

  bool padded_;
  bool ignore_case_;
  std::string text_;
  std::vector<std::size_t> groups_;
  std::optional<std::size_t> operand_;
};

}  // namespace

Re2Spelling spell_for_re2(std::string_view expression) {
  const std::vector<std::string> tokens = tokens_of(expression);
  const bool padded =
      std::ranges::any_of(tokens, [](const auto& token) { return token == R"(\b)" || token == R"(\B)"; });
  Speller speller(padded, expression.starts_with("(?i)"));
  for (const std::string& token : tokens) speller.add(token);
  return {speller.text(), padded};
}

std::string pad(std::string_view text) {
  const Utf8Scope utf8;
  std::string padded;
  for (std::size_t at = 0; at < text.size(); at += character_size(text, at)) {
    const std::string_view character = text.substr(at, character_size(text, at));
    std::string_view rest = character;
    const char kind = character.size() == 1                                                  ? character[0]
                      : std::iswalnum(static_cast<std::wint_t>(take_utf8(rest).value_or(0))) ? '_'
                                                                                             : ' ';
    padded.append(1, kind).append(character).append(1, kind);
  }
  return padded;
}

std::string unpad(std::string_view padded) {
  std::string text;
  for (std::size_t at = 1; at < padded.size(); at += character_size(padded, at) + 2) {
    text += padded.substr(at, character_size(padded, at));
  }
  return text;
}

std::size_t character_size(std::string_view text, std::size_t offset) {
  return json::character_size(peek(text, offset));
}

}  // namespace profilt
