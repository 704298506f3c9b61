#include "passes/scrub/command_lines.h"

#include <algorithm>
#include <cctype>

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Without the "run1: " that a merge puts first.
std::string_view unlabelled(std::string_view name) {
  for (std::size_t space = 0; (space = name.find(' ')) != kNowhere && name.substr(0, space).ends_with(':');)
    name.remove_prefix(space + 1);
  return name;
}

bool has_options(std::string_view name) {
  return (name.find(" -") != kNowhere && name.find(" - ") == kNowhere) || name.find(" /") != kNowhere;
}

}  // namespace

void CommandLines::read(const Document& document) {
  for (const json::Value lib : document.root()["libs"].children()) libraries_.insert(lib["name"].string());
  for (Row number = 0; number < document.thread_count(); ++number)
    learn(unlabelled(document.thread_alone(number).object["processName"].string()));
}

// A program's own name may hold spaces, and is then among the libraries. Names for people, such as "Web
// Content", start with a capital.
std::size_t CommandLines::program_size(std::string_view name) const {
  constexpr std::size_t kLongestFileName = 255;
  for (std::size_t end = name.size(); end != kNowhere && end > 0;
       end = name.rfind(' ', std::min(end - 1, kLongestFileName))) {
    if (libraries_.contains(name.substr(0, end))) return end;
  }
  const bool is_title =
      !name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0 && !has_options(name);
  return is_title ? name.size() : std::min(name.find(' '), name.size());
}

void CommandLines::learn(std::string_view name) {
  if (const std::size_t size = program_size(name); size < name.size()) lines_.emplace(name, size);
}

bool CommandLines::cut_known(std::string& text) const {
  const std::size_t size = text.size();
  for (std::size_t start = 0; !lines_.empty() && start < text.size();) {
    std::string_view rest = std::string_view(text).substr(start);
    const std::size_t space = rest.find(' ');
    if (space == kNowhere) break;
    // The longest line that `rest` starts with is the last one not after it, or else shorter than what they
    // share.
    for (auto line = lines_.upper_bound(rest); line != lines_.begin() && rest.size() > space;
         line = lines_.upper_bound(rest)) {
      const auto& [command, program] = *std::prev(line);
      if (rest.starts_with(command)) {
        text.erase(start + program, command.size() - program);
        break;
      }
      rest = {rest.begin(), std::mismatch(rest.begin(), rest.end(), command.begin(), command.end()).first};
    }
    start = std::min(text.find_first_of(" /\"'`", start), text.size()) + 1;
  }
  return text.size() != size;
}

bool CommandLines::cut_name(std::string& name) const {
  const std::size_t size = name.size();
  cut_known(name);
  const std::string_view line = unlabelled(name);
  if (has_options(line)) name.resize(name.size() - line.size() + program_size(line));
  return name.size() != size;
}

}  // namespace profilt
