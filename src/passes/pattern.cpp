#include "passes/pattern.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "passes/pattern_syntax.h"
#include "profilt/error.h"

namespace profilt {
namespace {

RE2::Options engine_options() {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_dot_nl(true);
  options.set_max_mem(64 << 20);  // A limit, not a cost. Each \w is some 10 kB of program.
  return options;
}

}  // namespace

class Pattern::Compiled {
 public:
  explicit Compiled(const Re2Spelling& spelling)
      : padded_(spelling.padded), regex_(spelling.expression, engine_options()) {
    // After the colon, RE2 quotes text that the user did not write.
    if (!regex_.ok()) throw Error(regex_.error().substr(0, regex_.error().find(':')));
  }

  [[nodiscard]] bool found_in(std::string_view text) const {
    if (!padded_) return RE2::PartialMatch({text.data(), text.size()}, regex_);
    const std::string subject = pad(text);
    return regex_.Match(subject, 0, subject.size(), RE2::ANCHOR_START, nullptr, 0);
  }

  [[nodiscard]] std::string replaced(const std::string& text, std::string_view replacement) const {
    const std::string subject = padded_ ? pad(text) : text;
    std::string result;
    std::size_t copied = 0;
    const auto copy_to = [&](std::size_t end) {
      const std::string_view kept = std::string_view(subject).substr(copied, end - copied);
      result += padded_ ? unpad(kept) : kept;
    };
    for (std::size_t from = 0; from < subject.size();) {
      const auto match = next_match(subject, from);
      if (!match) break;
      const auto [start, end] = *match;
      if (start == end) {
        from = end + (padded_ ? 2 : 0) + character_size(subject, end + (padded_ ? 1 : 0));
      } else {
        copy_to(start);
        result += replacement;
        from = copied = end;
      }
    }
    copy_to(subject.size());
    return result;
  }

 private:
  /// The offsets of its start and end.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> next_match(const std::string& subject,
                                                                              std::size_t from) const {
    re2::StringPiece groups[2];
    const int wanted = padded_ ? 1 : 0;
    const RE2::Anchor anchor = padded_ ? RE2::ANCHOR_START : RE2::UNANCHORED;
    if (!regex_.Match(subject, from, subject.size(), anchor, groups, wanted + 1)) return std::nullopt;
    const auto start = static_cast<std::size_t>(groups[wanted].data() - subject.data());
    return std::pair(start, start + groups[wanted].size());
  }

  bool padded_;
  RE2 regex_;
};

Pattern::Pattern(const std::string& expression) {
  try {
    compiled_ = std::make_shared<const Compiled>(spell_for_re2(expression));
  } catch (const Error& error) {
    throw Error(fmt::format(
        "'{}' is not a regular expression: {}; put a backslash before punctuation that is meant literally",
        expression, error.what()));
  }
}

bool Pattern::found_in(std::string_view text) const { return compiled_->found_in(text); }

bool Pattern::replace_all(std::string& text, std::string_view replacement) const {
  if (!found_in(text)) return false;
  std::string result = compiled_->replaced(text, replacement);
  text.swap(result);
  return text != result;
}

bool any_found_in(const std::vector<Pattern>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const Pattern& each) { return each.found_in(text); });
}

}  // namespace profilt
