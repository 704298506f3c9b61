#include "views/markup.h"

#include <algorithm>

#include "text/plain_text.h"

namespace profilt {

std::string escaped(std::string_view text, Escapes escapes) {
  std::string result;
  for (const char c : text) {
    const auto* const escape = std::ranges::find(escapes, c, &Escapes::value_type::first);
    if (escape == escapes.end()) {
      result += c;
    } else {
      result += escape->second;
    }
  }
  return result;
}

std::string escape_html(std::string_view text) {
  return escaped(valid_utf8(text),
                 {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\0', "\uFFFD"}});
}

std::string fill(std::string_view page,
                 std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
  std::string html;
  for (std::size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const std::size_t close = page.find("}}", open);
    html += page.substr(0, open);
    for (const auto& [name, value] : values) {
      if (name == page.substr(open + 2, close - open - 2)) html += value;
    }
    page.remove_prefix(close + 2);
  }
  return html.append(page);
}

}  // namespace profilt
