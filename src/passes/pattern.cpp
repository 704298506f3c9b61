#include "passes/pattern.h"

#include <regex.h>

#include <array>
#include <cctype>
#include <string_view>

#include "profilt/error.h"
#include "views/utf8_scope.h"

namespace profilt {
namespace {

#ifdef REG_ENHANCED
constexpr int kSyntax = REG_EXTENDED | REG_ENHANCED;  // macOS knows \b only with this.
#else
constexpr int kSyntax = REG_EXTENDED;
#endif

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

char take(std::string_view& text, const char* if_missing) {
  if (text.empty()) throw Error(if_missing);
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// What `\letter` stands for inside brackets.
std::string class_members(int letter) {
  if (letter == 'd') return "0-9";
  if (letter == 'w') return "[:alnum:]_";
  if (letter == 's') return "[:space:]";
  if (letter == 't') return "\t";
  throw Error(std::string("\\") + static_cast<char>(letter) + " is not supported here");
}

std::string translate_escape(char c) {
  if (c == 'b' || c == 'B' || std::string_view("\\^$.|?*+()[{").find(c) != std::string_view::npos)
    return {'\\', c};
  if (c == 'A') return "^";
  if (c == 'z') return "$";
  if (c == 'D' || c == 'W' || c == 'S') return "[^" + class_members(std::tolower(c)) + "]";
  // Other punctuation loses its backslash: glibc would take \< for the start of a word.
  return is_alphanumeric(c) ? "[" + class_members(c) + "]" : std::string(1, c);
}

/// Takes what follows a `[`. POSIX has no escapes there: `]` is literal only first, and `-` only last.
std::string translate_brackets(std::string_view& rest) {
  constexpr const char* kUnclosed = "a [ is not closed";
  const std::string open = consume(rest, "^") ? "[^" : "[";
  std::string first = consume(rest, "]") ? "]" : "";
  std::string members;
  std::string last;
  while (!consume(rest, "]")) {
    if (const std::size_t end = rest.find(":]"); rest.starts_with("[:") && end != std::string_view::npos) {
      members += rest.substr(0, end + 2);
      rest.remove_prefix(end + 2);
    } else if (!consume(rest, "\\")) {
      members += take(rest, kUnclosed);
    } else if (const char c = take(rest, kUnclosed); c == ']') {
      first = "]";
    } else if (c == '-') {
      last = "-";
    } else if (c == '^' || c == '[') {
      members += {'[', '.', c, '.', ']'};
    } else {
      members += is_alphanumeric(c) ? class_members(c) : std::string(1, c);
    }
  }
  return open + first + members + last + "]";
}

std::string to_posix(std::string_view rest) {
  std::string posix;
  while (!rest.empty()) {
    const char c = take(rest, "");
    if (c == '\\') {
      posix += translate_escape(take(rest, "it ends in a backslash"));
    } else if (c == '[') {
      posix += translate_brackets(rest);
    } else if (c == '{' && (rest.empty() || std::isdigit(static_cast<unsigned char>(rest.front())) == 0)) {
      posix += "\\{";  // As in C++'s {lambda...}: not a repetition.
    } else {
      posix += c;
      if (c == '(' && !consume(rest, "?:") && rest.starts_with('?')) {
        throw Error("of the (? forms, only (?:...) and a leading (?i) are supported");
      }
      // A lazy repetition matches the same texts as a greedy one.
      if (c == '*' || c == '+' || c == '?' || c == '}') consume(rest, "?");
    }
  }
  return posix;
}

}  // namespace

class Pattern::Compiled {
 public:
  explicit Compiled(std::string_view expression) {
    const int flags = kSyntax | REG_NOSUB | (consume(expression, "(?i)") ? REG_ICASE : 0);
    const std::string posix = to_posix(expression);
    const Utf8Scope utf8;
    if (const int code = regcomp(&regex_, posix.c_str(), flags); code != 0) {
      std::array<char, 128> reason{};
      regerror(code, &regex_, reason.data(), reason.size());
      throw Error(reason.data());
    }
  }
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;
  ~Compiled() { regfree(&regex_); }

  [[nodiscard]] bool found_in(const std::string& text) const {
    const Utf8Scope utf8;
    return regexec(&regex_, text.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t regex_{};
};

Pattern::Pattern(const std::string& expression) {
  try {
    compiled_ = std::make_shared<const Compiled>(expression);
  } catch (const Error& error) {
    throw Error("'" + expression + "' is not a regular expression: " + error.what() +
                "; put a backslash before punctuation that is meant literally");
  }
}

bool Pattern::found_in(const std::string& text) const { return compiled_->found_in(text); }

}  // namespace profilt
