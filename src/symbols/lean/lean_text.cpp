#include "symbols/lean/lean_text.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "demangle/characters.h"

namespace profilt::lean {
namespace {

/// Where in `line` a column of UTF-16 units starts.
std::size_t offset_of(std::string_view line, std::uint32_t column) {
  std::string_view rest = line;
  std::optional<char32_t> code;
  for (std::uint32_t units = 0; units < column && (code = take_utf8(rest));)
    units += *code > 0xffff ? 2U : 1U;
  return line.size() - rest.size();
}

bool is_written(std::string_view name, std::string_view line, const Range& range) {
  std::string_view text =
      line.substr(0, offset_of(line, range.end_column)).substr(offset_of(line, range.column));
  text.remove_prefix(text.rfind('.') + 1);
  return text == "instance" || (!text.empty() && text == name.substr(name.rfind('.') + 1));
}

}  // namespace

std::vector<std::pair<std::string, std::uint32_t>> find_exports(std::string_view source) {
  constexpr std::string_view kWord = "export ";
  std::vector<std::pair<std::string, std::uint32_t>> exports;
  std::uint32_t line = 1;
  // Several times faster than string_view::find, which stops at every "e".
  while (const void* found = memmem(source.data(), source.size(), kWord.data(), kWord.size())) {
    const std::string_view before =
        take(source, static_cast<std::size_t>(static_cast<const char*>(found) - source.data()));
    line += static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n'));
    source.remove_prefix(kWord.size());
    const std::size_t bracket = before.find_last_of("[]");
    if (bracket == std::string_view::npos || !before.substr(0, bracket + 1).ends_with("@[")) continue;
    exports.emplace_back(source.substr(0, source.find_first_of("], \r\n")), line);
  }
  return exports;
}

// A line that is added or removed moves all names below it, so the last ones tell. A name that a macro made
// is not written anywhere, so one that is missing counts only if it is found on another line.
bool fits_ilean(std::string_view source, const std::string& ilean_path) {
  constexpr int kTooManyMissing = 8;
  std::vector<std::string_view> lines;
  while (!source.empty()) lines.push_back(take(source, std::min(source.find('\n'), source.size() - 1) + 1));
  std::multimap<std::uint32_t, std::pair<std::string, Range>, std::greater<>> last_first;
  read_declarations(ilean_path, [&](std::string_view name, const Range& range) {
    const bool is_made = range.end_column <= range.column || name.find("._@.") != std::string_view::npos;
    if (!is_made) last_first.emplace(range.line, std::pair(name, range));
  });
  int missing = 0;
  for (const auto& [line, declared] : last_first) {
    const auto is_here = [&, &each = declared](std::string_view text) {
      return is_written(each.first, text, each.second);
    };
    if (line <= lines.size() && is_here(lines[line - 1])) return true;
    if (line > lines.size() || std::any_of(lines.begin(), lines.end(), is_here)) return false;
    if (declared.second.column > 0 && ++missing == kTooManyMissing) return false;
  }
  return true;
}

}  // namespace profilt::lean
