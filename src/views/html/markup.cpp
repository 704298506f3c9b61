#include "views/html/markup.h"

#include "text/plain_text.h"

namespace profilt {

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char c : valid_utf8(text)) {
    switch (c) {
      case '&':
        html += "&amp;";
        break;
      case '<':
        html += "&lt;";
        break;
      case '>':
        html += "&gt;";
        break;
      case '"':
        html += "&quot;";
        break;
      case '\0':
        html += "\uFFFD";
        break;
      default:
        html += c;
    }
  }
  return html;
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
