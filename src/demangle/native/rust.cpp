// Rust's v0 symbols go to libiberty. The older ones are read here, since it leaves their non-ASCII escapes.

#include <bit>
#include <utility>

#include "demangle/languages.h"
#include "demangle/native/libiberty.h"
#include "demangle/native/linker_suffix.h"
#include "demangle/native/native.h"

namespace profilt {
namespace {

constexpr std::array<std::pair<std::string_view, char>, 8> kEscapes = {
    {{"SP", '@'}, {"BP", '*'}, {"RF", '&'}, {"LT", '<'}, {"GT", '>'}, {"LP", '('}, {"RP", ')'}, {"C", ','}}};

/// Removes a length and as many bytes. Returns nothing if they are not there.
std::string_view take_segment(std::string_view& text) {
  size_t size = 0;
  for (const char digit : take(text, count_leading(text.substr(0, 5), is_digit))) {
    size = size * 10 + static_cast<size_t>(digit - '0');
  }
  return size <= text.size() ? take(text, size) : std::string_view();
}

constexpr size_t kHashSize = 17;

bool is_hash(std::string_view segment) {
  return segment.size() == kHashSize && segment[0] == 'h' && consists_of(segment.substr(1), is_hex_digit);
}

struct LegacyPath {
  std::string_view segments;  ///< Less the hash.
  std::string_view suffix;
};

/// "ZN", segments, "17h", 16 hexadecimal digits and "E".
std::optional<LegacyPath> parse_legacy(std::string_view body) {
  if (!consume(body, "ZN")) return std::nullopt;
  std::string_view rest = body;
  while (true) {
    const std::string_view before = body.substr(0, body.size() - rest.size());
    const std::string_view last = take_segment(rest);
    if (last.empty()) return std::nullopt;
    if (!consume(rest, "E")) continue;

    if (!is_hash(last) || before.empty() || (!rest.empty() && rest.front() != '.')) return std::nullopt;
    return LegacyPath{before, rest};
  }
}

bool append_escape(std::string_view name, std::string& out) {
  for (const auto& [spelling, character] : kEscapes) {
    if (name != spelling) continue;
    out += character;
    return true;
  }
  if (!consume(name, "u") || name.size() > 6) return false;
  const auto code = parse_hex(name, name.size());
  if (!code || !is_scalar_value(*code) || is_control(*code)) return false;
  append_utf8(*code, out);
  return true;
}

bool append_segment(std::string_view segment, std::string& out) {
  if (segment.starts_with("_$")) segment.remove_prefix(1);
  while (!segment.empty()) {
    if (consume(segment, "..")) {
      out += "::";
    } else if (consume(segment, "$")) {
      if (!append_escape(take(segment, segment.find('$')), out) || !consume(segment, "$")) return false;
    } else if (is_ascii(segment.front())) {
      out += take(segment, 1);
    } else {
      return false;
    }
  }
  return true;
}

bool append_legacy(std::string_view segments, std::string& out) {
  for (std::string_view separator; !segments.empty(); separator = "::") {
    out += separator;
    if (!append_segment(take_segment(segments), out)) return false;
  }
  return true;
}

/// libiberty counts up to the number of lifetimes in a binder ("FG" or "DG" and a number), even where it
/// prints nothing. The same letters occur in names and hashes, where changing them does no harm: so try that
/// first.
bool has_huge_binder(std::string_view body) {
  std::string altered;
  for (size_t at = body.find('G'); at != std::string_view::npos; at = body.find('G', at + 1)) {
    if (!is_one_of(body[at - 1], "FD") || count_leading(body.substr(at + 1, 2), is_alnum) < 2) continue;
    if (altered.empty()) altered = body;
    altered[at] = 'H';
  }
  std::string ignored;
  return !altered.empty() && !libiberty::append(libiberty::Scheme::rust_v0, altered, ignored);
}

/// As rustc's own demangler has it: LLVM's hash goes, like Rust's, and any other suffix stays.
void append_suffix(std::string_view suffix, std::string& out) {
  if (const size_t hash = suffix.find(".llvm."); hash != std::string_view::npos) {
    const std::string_view digits = suffix.substr(hash + 6);
    if (consists_of(digits, is_alnum)) suffix = suffix.substr(0, hash);
  }
  out += suffix;
}

constexpr AlnumOr kPathChars("_$.:");
constexpr AlnumOr kSuffixChars("_.@");

/// Whether it has too many different digits to be a name that a person chose.
bool is_random(std::string_view hash) {
  unsigned seen = 0;
  for (size_t at = 1; at < hash.size(); ++at) seen |= 1U << parse_hex(hash.substr(at), 1).value_or(0);
  return std::popcount(seen) >= 5;
}

/// Where the first "::" that a hash follows is.
size_t find_hash(std::string_view text) {
  size_t at = text.find("::h");
  while (at != std::string_view::npos && !is_hash(text.substr(at + 2, kHashSize)))
    at = text.find("::h", at + 1);
  return at;
}

/// Segments joined by "::". Some tools have also undone their escapes.
bool append_path(std::string_view path, std::string& out) {
  if (!contains(path, "::")) return false;
  if (!consists_of(path, kPathChars)) {
    out += path;
    return !contains(path, "$") && json::is_utf8(path);
  }
  while (true) {
    const std::string_view segment = take(path, path.find(':'));
    if (segment.empty() || !append_segment(segment, out)) return false;
    if (!consume(path, "::")) return path.empty();
    out += "::";
  }
}

/// What a C++ demangler makes of the older scheme: a path, the hash, and any suffix in that tool's wrapping.
bool append_half_demangled(std::string_view text, std::string& out) {
  const size_t end = find_hash(text);
  if (end == std::string_view::npos || !is_random(text.substr(end + 2, kHashSize))) return false;
  std::string_view suffix = text.substr(end + 2 + kHashSize);
  if ((suffix.ends_with(')') && consume(suffix, " (")) ||
      (suffix.ends_with(']') && consume(suffix, " [clone ")))
    suffix.remove_suffix(1);
  if (!suffix.empty() && (!is_one_of(suffix.front(), ".@") || !consists_of(suffix, kSuffixChars)))
    return false;

  const size_t start = out.size();
  if (!append_path(text.substr(0, end), out)) return false;
  append_suffix(suffix, out);
  return find_hash(std::string_view(out).substr(start)) == std::string_view::npos;
}

}  // namespace

size_t append_leading_rust(std::string_view text, const DemangleOptions&, std::string& out) {
  std::string_view name = text.substr(0, count_leading(text, kPathChars));
  name = name.substr(0, name.find_last_not_of(".:") + 1);
  return append_half_demangled(name, out) ? name.size() : 0;
}

bool is_legacy_rust(const NativeSymbol& symbol) { return parse_legacy(symbol.body).has_value(); }

bool append_rust(std::string_view text, const DemangleOptions&, std::string& out) {
  if (const auto symbol = split_native(text, 'Z')) {
    const auto path = parse_legacy(symbol->body);
    if (!path || !append_legacy(path->segments, out)) return false;
    append_suffix(path->suffix, out);
    out += symbol->version;
    return true;
  }

  const auto symbol = split_native(text, 'R');
  if (!symbol) return append_half_demangled(text, out);
  if (!is_one_of(peek(symbol->body, 1), symbol->stripped ? "NI" : "NIMXYC")) return false;
  std::string_view body = symbol->body.substr(0, symbol->body.find('$'));  // The rest is a vendor's suffix.
  const std::string_view suffix = take_linker_suffix(body);
  if (has_huge_binder(body) || !libiberty::append(libiberty::Scheme::rust_v0, body, out)) return false;
  append_suffix(suffix, out);
  out += symbol->version;
  return true;
}

}  // namespace profilt
