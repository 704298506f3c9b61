#include "views/json_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "json/spelling.h"

namespace profilt {

std::string json_array(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members) {
  std::string text = "{";
  for (const auto& [name, value] : members) {
    text.append(text.size() > 1 ? "," : "").append(json::quoted(name)).append(":").append(value);
  }
  return text + '}';
}

std::string text_or_null(const std::string& text) { return text.empty() ? "null" : json::quoted(text); }

}  // namespace profilt
