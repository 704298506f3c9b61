// libiberty's D demangler cannot be interrupted, so a symbol reaches it only if an upper bound on its work is
// low.

#include <vector>

#include "demangle/languages.h"
#include "demangle/native/libiberty.h"
#include "demangle/native/linker_suffix.h"
#include "demangle/native/native.h"

namespace profilt {
namespace {

constexpr double kMaxWork = 1 << 24;

/// What a 'Q' refers to: base 26, with the last digit in lower case, counted back from the 'Q'.
struct BackReference {
  size_t target;
  size_t end;
};

std::optional<BackReference> back_reference_at(std::string_view body, size_t at) {
  if (body[at] != 'Q') return std::nullopt;
  size_t distance = 0;
  size_t end = at + 1;
  while (is_upper(peek(body, end)) && distance <= at)
    distance = distance * 26 + static_cast<size_t>(body[end++] - 'A');
  if (!is_lower(peek(body, end))) return std::nullopt;
  distance = distance * 26 + static_cast<size_t>(body[end] - 'a');
  if (distance == 0 || distance > at) return std::nullopt;
  return BackReference{at - distance, end + 1};
}

/// The size of the length and the name that start `text`, or 0.
size_t name_size(std::string_view text) {
  size_t size = 0;
  size_t length = 0;
  while (is_digit(peek(text, size)) && length <= text.size())
    length = length * 10 + static_cast<size_t>(text[size++] - '0');
  return size + length <= text.size() ? size + length : 0;
}

/// The bytes read if each reference to a type expanded everything between its target and itself.
double expanded_size(std::string_view body) {
  std::vector<double> before(body.size() + 1);
  for (size_t at = 0; at < body.size(); ++at) {
    before[at + 1] = before[at] + 1;
    if (const auto reference = back_reference_at(body, at)) {
      const size_t target = reference->target;
      before[at + 1] += is_digit(body[target]) ? static_cast<double>(name_size(body.substr(target)))
                                               : before[at] - before[target];
    }
    if (before[at + 1] > kMaxWork) return before[at + 1];
  }
  return before.back();
}

/// How often the parser may read the same bytes. After a name, it tries what follows as a function's type,
/// and after an 'S' it tries each way to split a number.
double retry_factor(std::string_view body) {
  std::vector<bool> ends_name(body.size() + 1);
  double factor = 1;
  for (size_t at = 1; at < body.size() && factor <= kMaxWork; ++at) {
    if ((ends_name[at] || body[at - 1] == 'Z') && is_one_of(body[at], "FUWVRYM")) factor *= 2;
    if (const auto reference = back_reference_at(body, at)) ends_name[reference->end] = true;

    if (!is_digit(body[at])) continue;
    ends_name[at + name_size(body.substr(at))] = true;
    const size_t digits = body[at - 1] == 'S' ? count_leading(body.substr(at), is_digit) : 0;
    if (peek(body, at + digits) == '_') factor *= static_cast<double>(digits + 1);
  }
  return factor;
}

}  // namespace

bool append_d(std::string_view text, const DemangleOptions&, std::string& out) {
  const auto symbol = split_native(text, 'D');
  if (!symbol) return false;
  std::string_view body = symbol->body;
  const std::string_view suffix = take_linker_suffix(body);
  if (body.size() > libiberty::kMaxSymbolSize || (!is_digit(peek(body, 1)) && body != "Dmain")) return false;
  if (contains(body, std::string(64, '0'))) return false;  // Padded lengths would make the bound itself slow.
  if (expanded_size(body) * retry_factor(body) > kMaxWork) return false;

  const size_t start = out.size();
  if (!libiberty::append(libiberty::Scheme::d, body, out)) return false;
  // Every D name is in a module. Without the underscore, that is what tells it from a word such as "D3DXv".
  if (symbol->stripped && out.find('.', start) == std::string::npos) return false;
  if (!append_linker_suffix(suffix, out)) return false;
  out += symbol->version;
  return true;
}

}  // namespace profilt
