#pragma once

#include <memory>
#include <string>

namespace profilt {

/// A user's regular expression, searched for anywhere in a text.
///
/// The engine is POSIX regcomp, because std::regex recurses once per character and names can be 64 KiB long.
/// What pprof's users also type (`\d`, `(?i)`, `(?:...)`, `*?`) is translated.
class Pattern {
 public:
  /// Throws Error, quoting `expression`, if it is not valid.
  explicit Pattern(const std::string& expression);

  [[nodiscard]] bool found_in(const std::string& text) const;

 private:
  class Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace profilt
