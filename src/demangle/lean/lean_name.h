#pragma once

// Lean's hierarchical names, and their spelling as C identifiers.
//
// Letters and digits stand for themselves, '_' is doubled, and any other character is "_xHH", "_uHHHH" or
// "_UHHHHHHHH". One '_' joins the components, and a numeric component ends in one more. Since Lean 4.25, "00"
// precedes a component that could otherwise be misread.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace profilt::lean {

/// What a component means to the compiler. The `old_` ones were last used by Lean 4.21.
enum class ComponentKind : uint8_t {
  plain,
  number,
  private_prefix,  ///< _private
  scope_start,     ///< _@
  scope_end,       ///< _hyg
  at,              ///< _at_
  spec,            ///< spec_N
  old_at,          ///< _at
  old_spec,        ///< _spec_N, or _spec before a number
  old_main,        ///< _main
  // The suffixes that fold into flags.
  reduced_arity,
  boxed,
  impl,
  lambda,
  join_point,
  closed,
  old_reduced_arity,  ///< _rarg
  old_lambda,         ///< _lambda_N
  old_eager_lambda,   ///< _elambda_N
};

ComponentKind kind_of(std::string_view component);

struct Component {
  std::string_view text;
  ComponentKind kind;
};

/// A decoded name. Decoding into the same one again reuses its memory.
struct Name {
  /// Views of `buffer`, where they lie in order with a '.' between them, so that a run prints as one copy.
  std::vector<Component> components;
  std::vector<char> buffer;

  /// Empties the name, and returns room for whatever `body` decodes to.
  char* reset(std::string_view body);

  /// Adds the text written from `begin` to `end`. Returns where to write the next component.
  char* add_string(const char* begin, char* end);
  char* add_number(const char* begin, char* end);
};

struct Escape {
  char32_t code;
  size_t size;

  /// Whether the compiler would write this character in this way.
  [[nodiscard]] bool is_canonical() const;
};

/// Reads "xHH", "uHHHH" or "UHHHHHHHH" at the start of `text`.
std::optional<Escape> parse_escape(std::string_view text);

/// Whether "00" must precede a component with this spelling, even after one that does not end in '_'.
bool could_be_misread(std::string_view mangled);

enum class Fit {
  exact,  ///< The name is valid Unicode and mangles back to the body.
  loose,  ///< No compiler since 4.25 wrote this. The name is what Lean's lenient decoder makes of it.
  none,   ///< An escape lies beyond Unicode.
};

/// Decodes what follows a symbol's prefix, in today's scheme.
Fit decode(std::string_view body, Name& name);

/// Whether `name`, which is today's reading of `body`, shows that an older compiler wrote it.
bool has_legacy_marker(std::string_view body, const Name& name);

/// Decodes the likeliest name that an older compiler would mangle to `body`, if there is one.
/// Only a symbol with a marker may have a string component that starts with a digit: others are C functions.
bool decode_legacy(std::string_view body, bool has_marker, Name& name);

/// The position of the '_' that ends the package at the start of `text`, or npos.
size_t find_package_end(std::string_view text);

/// "a___b" is the name `_b` in package `a`, or `b` in package `a_`. Given the second reading's `end`, returns
/// that of the likelier one: the first, unless `b` is a capital. Overwrites `scratch`.
size_t settle_package_end(std::string_view text, size_t end, Name& scratch);

}  // namespace profilt::lean
