// "caml", a module, a separator, and a name that mostly ends in a number. What an assembler would refuse is
// escaped in hexadecimal:
//
//     camlLedger__$2b_318    up to OCaml 5.0
//     camlLedger.$2b_318     from 5.1
//     camlLedger$$$2b_318    from 5.3 or 5.4, on systems whose tools refuse the dot
//
// In all of them, "__" also joins a library and its module.

#include "demangle/characters.h"
#include "demangle/languages.h"
#include "json/spelling.h"

namespace profilt {
namespace {

constexpr AlnumOr kSymbolChars("_$.");

/// What the compiler defines in every module.
constexpr std::array<std::string_view, 7> kFixedNames = {"entry",    "code_begin", "code_end", "data_begin",
                                                         "data_end", "frametable", "gc_roots"};

bool ends_as_the_compilers(std::string_view body) {
  const std::string_view stem = body.substr(0, body.find_last_not_of("0123456789") + 1);
  if (stem.size() < body.size()) return stem.ends_with('_');
  return std::any_of(kFixedNames.begin(), kFixedNames.end(), [&](std::string_view name) {
    return body.ends_with(name) && is_one_of(peek(body, body.size() - name.size() - 1), "_.$");
  });
}

/// Whether the first '$' comes straight after the name of a module, where it may be a separator.
bool has_dollar_after_module(std::string_view body) {
  const size_t end = body.find_first_of(".$");
  if (peek(body, end) != '$') return false;
  const size_t join = body.substr(0, end).rfind("__");
  return is_upper(body[join == std::string_view::npos ? 0 : join + 2]);
}

/// Appends the bytes of the name, with dots for separators.
bool unescape(std::string_view body, bool dollar_separates, std::string& out) {
  const std::string_view escape = dollar_separates ? "$$" : "$";
  const char separator = dollar_separates ? '$' : '.';
  bool in_value = false;  // After a separator that cannot be mistaken, "__" is part of a value's name.
  while (!body.empty()) {
    if (!body.starts_with("$$$") && consume(body, escape)) {
      const auto byte = parse_hex(take(body, 2), 2);
      if (!byte || is_identifier_char(static_cast<char>(*byte))) return false;
      out += static_cast<char>(*byte);
    } else if (body.front() == separator) {
      take(body, 1);
      if (body.empty() || body.front() == '.') return false;
      in_value = !is_upper(body.front());
      out += '.';
    } else if (!in_value && body.starts_with("__")) {
      take(body, 2);
      // Dune calls a library's module of aliases "Name__".
      const bool ends_module = body.empty() || body.starts_with("__") || body.front() == separator;
      out += ends_module ? "__" : ".";
    } else {
      out += take(body, 1);
    }
  }
  return true;
}

/// Names are UTF-8 from OCaml 5.3, and were Latin-1.
bool append_text(std::string_view bytes, std::string& out) {
  const bool is_utf8 = json::is_utf8(bytes);
  while (!bytes.empty()) {
    const char32_t code =
        is_utf8 ? take_utf8(bytes).value_or(0) : static_cast<unsigned char>(take(bytes, 1).front());
    if (is_control(code)) return false;
    append_utf8(code, out);
  }
  return true;
}

}  // namespace

bool append_ocaml(std::string_view symbol, const DemangleOptions&, std::string& out) {
  consume(symbol, "_");
  if (!consume(symbol, "caml") || !is_upper(peek(symbol))) return false;
  const std::string_view body = take_while(symbol, kSymbolChars);
  if (!symbol.empty() && symbol != "@plt") return false;

  // Such as a script's "camlQuery.execute", or the constant "camlA__B$27", which is no module "B'".
  const bool after_module = has_dollar_after_module(body);
  if ((after_module || contains(body, ".") || !contains(body, "__")) && !ends_as_the_compilers(body))
    return false;

  // A name cannot start with a digit, and the escape of an ASCII character must.
  const bool dollar_separates = after_module && !is_digit(peek(body, body.find('$') + 1));
  if (!dollar_separates && contains(body, "$$")) return false;
  std::string bytes;
  if (!unescape(body, dollar_separates, bytes) || !contains(bytes, ".") || !append_text(bytes, out))
    return false;
  out += symbol;
  return true;
}

}  // namespace profilt
