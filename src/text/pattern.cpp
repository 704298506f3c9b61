#include "text/pattern.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "json/spelling.h"
#include "profilt/error.h"

namespace profilt {

Pattern::Pattern(const std::string& expression)
    : regex_(std::make_shared<const RE2>(expression, RE2::Quiet)) {
  if (!regex_->ok()) {
    throw Error(fmt::format(
        "'{}' is not a regular expression: {}; put a backslash before punctuation that is meant literally",
        expression, regex_->error().substr(0, regex_->error().find(':'))));
  }
}

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *regex_);
}

// RE2::GlobalReplace would also replace empty matches.
bool Pattern::replace_all(std::string& text, std::string_view replacement) const {
  std::string result;
  std::size_t copied = 0;
  re2::StringPiece match;
  for (std::size_t from = 0;
       from < text.size() && regex_->Match(text, from, text.size(), RE2::UNANCHORED, &match, 1);) {
    const auto start = static_cast<std::size_t>(match.data() - text.data());
    from = start + (match.empty() ? json::character_size(text[start]) : match.size());
    if (match.empty()) continue;
    result.append(text, copied, start - copied).append(replacement);
    copied = from;
  }
  if (copied == 0) return false;
  text.swap(result.append(text, copied));
  return text != result;
}

bool any_found_in(const std::vector<Pattern>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const Pattern& each) { return each.found_in(text); });
}

}  // namespace profilt
