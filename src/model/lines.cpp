#include "model/lines.h"

#include <algorithm>

#include "json/spelling.h"

namespace profilt {

std::vector<std::string_view> split_lines(std::string_view text) {
  text = json::without_byte_order_mark(text);

  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::string valid_utf8(std::string_view bytes) { return json::unquote_lossy(json::quoted(bytes)); }

}  // namespace profilt
