#pragma once

// Users' expressions are RE2's, but with POSIX's meaning where the two differ: classes and \b know the
// letters of every script, repetitions may be stacked or exceed 1,000, and a lone ) is literal.

#include <string>
#include <string_view>

namespace profilt {

struct Re2Spelling {
  std::string expression;
  /// If set, `expression` is for the start of a text that went through `pad`, and the match is group 1.
  bool padded = false;
};

/// Throws Error with the reason. Some faults are left for RE2 to find.
[[nodiscard]] Re2Spelling spell_for_re2(std::string_view expression);

/// RE2's \b sees one byte on either side and knows only ASCII, so it finds no word in "α". This puts an ASCII
/// character of the same kind before and after each character.
[[nodiscard]] std::string pad(std::string_view text);
[[nodiscard]] std::string unpad(std::string_view padded);

/// The bytes in the UTF-8 character at `offset`; 1 past the end.
[[nodiscard]] std::size_t character_size(std::string_view text, std::size_t offset);

}  // namespace profilt
