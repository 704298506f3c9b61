// The names under which a native library exports its methods.

#include "demangle/characters.h"
#include "demangle/jvm/jvm_types.h"
#include "demangle/languages.h"
#include "demangle/native/linker_suffix.h"

namespace profilt {
namespace {

/// Undoes JNI's escapes, giving the JVM's own spelling, with '(' where the parameters start.
bool unescape_jni(std::string_view body, std::string& out) {
  while (true) {
    out += take_while(body, is_alnum);
    if (!consume(body, "_")) return body.empty();

    if (consume(body, "0")) {
      const auto unit = parse_hex(take(body, 4), 4);
      if (!unit || (*unit < 0x80 && *unit != '$' && *unit != '-')) return false;
      append_utf8(*unit, out);
    } else if (is_one_of(peek(body), "123")) {
      out += "_;["[take(body, 1).front() - '1'];
    } else if (peek(body) == '_' && !is_one_of(peek(body, 1), "01")) {
      take(body, 1);
      out += '(';
    } else if (is_digit(peek(body))) {
      return false;
    } else {
      out += '/';
    }
  }
}

}  // namespace

bool append_jni(std::string_view body, std::string& out) {
  const std::string_view suffix = take_linker_suffix(body);
  thread_local std::string unescaped;
  unescaped.clear();
  if (!unescape_jni(body, unescaped)) return false;

  std::string_view rest = unescaped;
  const std::string_view method = take(rest, jvm::class_name_size(rest));
  if (!contains(method, "/") || !jvm::append_name(method, out)) return false;
  if (consume(rest, "(") && !jvm::append_parameters(rest, out)) return false;
  return rest.empty() && append_linker_suffix(suffix, out);
}

}  // namespace profilt
