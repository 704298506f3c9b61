#include "text/plain_text.h"

#include <algorithm>
#include <filesystem>

#include "json/spelling.h"
#include "text/unprintable.h"

namespace profilt {

std::vector<std::string_view> split_lines(std::string_view text) {
  text = json::without_byte_order_mark(text);

  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
    lines.emplace_back(text.begin(), std::find_if(text.begin(), text.end(), is_break));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::string valid_utf8(std::string_view bytes) { return json::unquote_lossy(json::quoted(bytes)); }

std::string on_one_line(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t size = json::unprintable_size(text);
    safe += size > 0 ? ' ' : text.front();
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return safe;
}

std::string_view trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string normal_path(std::string_view path) {
  if (path.find("://") != std::string_view::npos) return std::string(path);
  return std::filesystem::path(path).lexically_normal();
}

}  // namespace profilt
