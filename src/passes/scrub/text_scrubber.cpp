#include "passes/scrub/text_scrubber.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace profilt {
namespace {

/// No expression for letters or digits matches it, so a second run changes nothing.
constexpr std::string_view kBlackedOut = "█";

}  // namespace

bool TextScrubber::scrub(std::string& text, Role role) {
  const std::string before = text;
  if (private_) private_->scrub(text, role);
  for (const Pattern& pattern : redacted_) {
    if (pattern.replace_all(text, kBlackedOut)) any_redacted_ = true;
  }
  return text != before;
}

void TextScrubber::cut_arguments(std::string& name) {
  if (private_) private_->cut_arguments(name);
}

std::vector<std::string> TextScrubber::notes() const {
  constexpr std::array kNames{"home directories",
                              "the user's name",
                              "the host's name",
                              "command-line arguments",
                              "URLs",
                              "paths in markers",
                              "screenshots",
                              "embedded sources",
                              "logs and other details of the machine"};
  std::vector<std::string> notes;
  if (private_) {
    std::vector<std::string_view> names;
    for (std::size_t kind = 0; kind < kNames.size(); ++kind) {
      if (private_->has_removed(static_cast<Private>(kind))) names.emplace_back(kNames[kind]);
    }
    notes.push_back(names.empty() ? "--scrub found nothing to remove"
                                  : fmt::format("--scrub removed {}", fmt::join(names, ", ")));
  }
  if (!redacted_.empty())
    notes.emplace_back(any_redacted_ ? "--redact blacked out its matches" : "--redact matched nothing");
  return notes;
}

}  // namespace profilt
