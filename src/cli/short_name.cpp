#include "cli/short_name.h"

#include <algorithm>
#include <vector>

#include "text/name_parts.h"
#include "text/utf8.h"

namespace profilt::cli {
namespace {

struct Character {
  std::string_view bytes;
  std::size_t columns;
};

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) {
    const std::string_view start = text;
    const std::optional<char32_t> code = take_utf8(text);
    if (!code) text.remove_prefix(1);
    characters.push_back({start.substr(0, start.size() - text.size()), code ? width_on_terminal(*code) : 1});
  }
  return characters;
}

/// `text` is wider than `width`, which is wider than `tail_width`.
std::string cut(std::string_view text, std::size_t width, std::size_t tail_width) {
  const std::vector<Character> characters = characters_of(text);
  std::string head;
  std::string tail;
  std::size_t used = 1;
  for (auto next = characters.rbegin(); used + next->columns <= tail_width + 1; ++next) {
    tail.insert(0, next->bytes);
    used += next->columns;
  }
  for (auto next = characters.begin(); used + next->columns <= width; ++next) {
    head += next->bytes;
    used += next->columns;
  }
  return head + "…" + tail;
}

/// Where the last component of a name without parameters or template arguments starts. A closure's says
/// nothing without the one before.
std::size_t start_of_method(std::string_view name) {
  std::size_t scope = name.rfind("::");
  while (scope != std::string_view::npos && scope > 0 &&
         (name.substr(scope).starts_with("::{") || name.substr(scope).starts_with("::<") ||
          name.substr(scope).starts_with("::operator()")))
    scope = name.rfind("::", scope - 1);
  return scope == std::string_view::npos ? 0 : scope;
}

}  // namespace

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const Character& character : characters_of(text)) width += character.columns;
  return width;
}

std::string without_middle(std::string_view text, std::size_t width) {
  return width_of(text) <= width ? std::string(text) : cut(text, width, width / 3 - 1);
}

std::string short_name(const std::string& name, std::size_t width) {
  const bool is_native = name.find("::") != std::string::npos || name.find(">(") != std::string::npos;
  if (!is_native || width_of(name) <= width) return without_middle(name, width);
  std::string plain = replace_template_arguments(name, "<…>");
  if (width_of(plain) <= width) return plain;

  const std::string_view head = without_parameters(plain);
  const std::string parameters = head == plain ? "" : "(…)";
  std::string brief = std::string(without_return_type(head)) + parameters;
  if (width_of(head) + width_of(parameters) <= width) return std::string(head) + parameters;
  if (width_of(brief) <= width) return brief;
  const std::string_view method = std::string_view(brief).substr(start_of_method(brief));
  if (width_of(method) < width) return cut(brief, width, width_of(method));
  return without_middle(method.substr(method.starts_with("::") ? 2 : 0), width);
}

}  // namespace profilt::cli
