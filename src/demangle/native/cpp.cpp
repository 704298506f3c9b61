#include "demangle/languages.h"
#include "demangle/native/libiberty.h"
#include "demangle/native/native.h"

namespace profilt {
namespace {

/// Each back-reference, and each nested conversion operator, can double libiberty's work.
constexpr size_t kHarmlessDoublings = 12;

/// With no underscore, "Zorba" would pass for an operator, and "Z3_simplify" for a function `_si`.
bool is_unlike_a_word(std::string_view body) {
  if (starts_with_any(body, {"Znwm", "Znam", "Znwj", "Znaj", "ZdlPv", "ZdaPv"})) return true;  // Allocators.
  if (body.size() < 6) return false;
  const size_t digits = count_leading(body.substr(1), is_digit);
  return digits > 0 ? peek(body, 1 + digits) != '_' : is_one_of(body[1], "NSZTGL");
}

/// Counts `letter`, an optional base-36 index and `ending`: "S3_" is a back-reference, "T_I" a template
/// template.
size_t count_references(std::string_view body, char letter, std::string_view ending) {
  size_t count = 0;
  for (size_t at = body.find(letter); at != std::string_view::npos; at = body.find(letter, at + 1)) {
    std::string_view rest = body.substr(at + 1);
    const char next = peek(rest);
    take(rest, count_leading(rest.substr(0, 16), [](char c) { return is_digit(c) || is_upper(c); }));
    // A long index is a real one padded with zeros.
    if (rest.starts_with(ending) || (next == '0' && peek(rest) != '_' && body.size() - rest.size() > at + 16))
      ++count;
  }
  return count;
}

/// Whether printing may search a parameter pack's pattern, which gives no output that could be capped.
bool has_pack_expansion(std::string_view body) {
  return contains(body, "Dp") || contains(body, "sp") || contains(body, "sZ");
}

/// The tree interface picks at random between two grammars for "sr" and a name, so it cannot be used for
/// those.
bool has_ambiguous_scope(std::string_view body) {
  for (size_t at = body.find("sr"); at != std::string_view::npos; at = body.find("sr", at + 1)) {
    if (is_digit(peek(body, at + 2))) return true;
  }
  return false;
}

/// Clang names a block "__", the symbol of its function, "_block_invoke", and perhaps a number. Returns that
/// symbol, or nothing.
std::string_view function_of_block(std::string_view text) {
  constexpr std::string_view kInvoke = "_block_invoke";
  const size_t underscores = count_leading(text, is_underscore);
  if (underscores < 2 || underscores > 4 || peek(text, underscores) != 'Z') return {};
  const size_t end = text.rfind(kInvoke);
  if (end == std::string_view::npos) return {};

  std::string_view rest = text.substr(end + kInvoke.size());
  if (is_digit(peek(rest, 1))) consume(rest, "_");
  take_while(rest, is_digit);
  static constexpr AlnumOr kSuffix("_.");
  if (!rest.empty() && (rest.front() != '.' || !consists_of(rest, kSuffix))) return {};
  return text.substr(0, end).substr(underscores - 1);
}

bool append_itanium(std::string_view text, std::string& out) {
  const auto symbol = split_native(text, 'Z');
  if (!symbol || is_legacy_rust(*symbol)) return false;
  const std::string_view body = symbol->body;
  if (symbol->stripped && !is_unlike_a_word(body)) return false;
  if (contains(body, "cv") && count_references(body, 'T', "_I") > kHarmlessDoublings) return false;

  const bool measure = has_pack_expansion(body) && count_references(body, 'S', "_") > kHarmlessDoublings;
  if (measure && has_ambiguous_scope(body)) return false;

  const size_t start = out.size();
  if (!libiberty::append(measure ? libiberty::Scheme::itanium_measured : libiberty::Scheme::itanium, body,
                         out)) {
    return false;
  }
  if (symbol->stripped && out.find_first_of("(: ", start) == std::string::npos) return false;
  out += symbol->version;
  return true;
}

}  // namespace

bool append_cpp(std::string_view text, const DemangleOptions&, std::string& out) {
  const size_t start = out.size();
  if (append_itanium(text, out)) return true;
  out.resize(start);
  const std::string_view function = function_of_block(text);
  return !function.empty() && append_itanium(function, out += "invocation function for block in ");
}

}  // namespace profilt
