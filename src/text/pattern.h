#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace profilt {

/// A user's regular expression in RE2's syntax, searched for anywhere in a UTF-8 text, in linear time.
/// Immutable, so threads may share one.
class Pattern {
 public:
  /// Throws Error, quoting `expression`, if it is not valid.
  explicit Pattern(const std::string& expression);

  [[nodiscard]] bool found_in(std::string_view text) const;

  /// Puts `replacement`, as it is, in place of each match that is not empty. Returns whether `text` changed.
  bool replace_all(std::string& text, std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

[[nodiscard]] bool any_found_in(const std::vector<Pattern>& patterns, std::string_view text);

}  // namespace profilt
