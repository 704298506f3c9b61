#include "text/name_parts.h"

#include <algorithm>
#include <cctype>

namespace profilt {
namespace {

bool starts_with_word(std::string_view text, std::string_view word) {
  if (!text.starts_with(word)) return false;
  return text.size() == word.size() ||
         (std::isalnum(static_cast<unsigned char>(text[word.size()])) == 0 && text[word.size()] != '_');
}

}  // namespace

std::size_t start_of_last_group(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.ends_with(')') ? text.size() : 0; at-- > 0;) {
    depth += text[at] == ')' ? 1 : text[at] == '(' ? -1 : 0;
    if (depth == 0) return at;
  }
  return std::string_view::npos;
}

std::string_view without_parameters(std::string_view name) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  // A local class or a literal has its function's before "::".
  const std::size_t close = name.rfind(')');
  if (close == kNowhere || name.find_first_of(":>", close) != kNowhere) return name;
  const std::size_t open = start_of_last_group(name.substr(0, close + 1));
  return open == kNowhere ? "" : name.substr(0, open);
}

std::string replace_template_arguments(std::string_view name, std::string_view stand_in) {
  std::string kept;
  int depth = 0;
  int parentheses = 0;  // Within arguments, where they may hold a comparison.
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const std::string_view before = name.substr(0, i);
    if (depth > 0) parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (parentheses > 0) continue;
    const bool is_operator = before.ends_with("operator") || before.ends_with("operator<") ||
                             before.ends_with(')') || before.ends_with(")<");
    // Rust's "<T as Trait>::f" opens with a bracket that holds no arguments.
    const bool opens = c == '<' && i > 0 && !before.ends_with('.') && !is_operator;
    const bool closes = c == '>' && depth > 0 && !before.ends_with('-') && !name.substr(i).starts_with(">=");
    if (depth == 0) kept += opens ? stand_in : name.substr(i, 1);
    depth += opens ? 1 : closes ? -1 : 0;
  }
  return depth > 0 ? std::string(name) : kept;
}

// The name follows the last space outside all brackets, unless that comes before a qualifier of the function
// that a local name lies in, or is part of an operator's name.
std::string_view without_return_type(std::string_view name) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    const bool starts_word = i == 0 || name[i - 1] == ':' || name[i - 1] == ' ';
    if (depth == 0 && starts_word && starts_with_word(rest, "operator")) break;
    if (std::string_view("(<[{").find(name[i]) != std::string_view::npos) ++depth;
    const bool is_arrow = name[i] == '>' && i > 0 && name[i - 1] == '-';
    if (std::string_view(")>]}").find(name[i]) != std::string_view::npos && !is_arrow) --depth;
    const bool qualifies = starts_with_word(rest, " const") || starts_with_word(rest, " volatile") ||
                           rest.starts_with(" &") || rest.starts_with(" [");
    if (depth == 0 && name[i] == ' ' && !qualifies) start = i + 1;
  }
  return name.substr(start);
}

std::string without_instantiation(std::string_view name) {
  const std::string_view head = without_parameters(name);
  std::string kept = replace_template_arguments(head, "");
  if (kept == head) return std::string(name);
  kept.erase(kept.find_last_not_of(": ") + 1);
  return std::string(without_return_type(kept));
}

}  // namespace profilt
