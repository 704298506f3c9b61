#include "model/name_parts.h"

#include <algorithm>

namespace profilt {

std::string_view without_parameters(std::string_view name) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  // A local class or a literal has its function's before "::".
  const std::size_t close = name.rfind(')');
  if (close == kNowhere || name.find_first_of(":>", close) != kNowhere) return name;
  std::size_t open = close;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += name[open] == ')' ? 1 : name[open] == '(' ? -1 : 0;
  }
  return name.substr(0, open);
}

std::string replace_template_arguments(std::string_view name, std::string_view stand_in) {
  std::string kept;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    // Rust's "<T as Trait>::f" opens with a bracket that holds no arguments.
    const bool opens = c == '<' && i > 0 && name[i - 1] != '.' && !name.substr(0, i).ends_with("operator") &&
                       !name.substr(0, i).ends_with("operator<");
    if (depth == 0) kept += opens ? stand_in : name.substr(i, 1);
    depth += opens ? 1 : depth > 0 && c == '>' && name[i - 1] != '-' ? -1 : 0;
  }
  return depth > 0 ? std::string(name) : kept;
}

std::string_view without_return_type(std::string_view name) {
  // The search stops at "(anonymous namespace)".
  return name.substr(name.rfind(' ', std::min(name.find_first_of("(<{"), name.find("operator"))) + 1);
}

std::string without_instantiation(std::string_view name) {
  const std::string_view head = without_parameters(name);
  std::string kept = replace_template_arguments(head, "");
  if (kept == head) return std::string(name);
  kept.erase(kept.find_last_not_of(": ") + 1);
  return std::string(without_return_type(kept));
}

}  // namespace profilt
