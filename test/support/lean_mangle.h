#pragma once

#include "demangle/characters.h"
#include "demangle/lean/lean_name.h"

namespace profilt::lean {

inline void append_mangled(std::string_view text, std::string& out) {
  while (const auto code = take_utf8(text)) {
    if (*code < 0x80 && is_identifier_char(static_cast<char>(*code))) {
      out.append(*code == '_' ? 2 : 1, static_cast<char>(*code));
      continue;
    }
    const int digits = *code < 0x100 ? 2 : *code < 0x10000 ? 4 : 8;
    out += digits == 2 ? "_x" : digits == 4 ? "_u" : "_U";
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4)
      out += "0123456789abcdef"[(*code >> shift) & 15];
  }
}

/// The body that today's compiler writes for a name. `decode` checks the same rules as it goes.
inline std::string mangle(const std::vector<Component>& components) {
  std::string body;
  bool after_underscore = false;
  for (const Component& component : components) {
    if (!body.empty()) body += '_';
    const size_t start = body.size();
    append_mangled(component.text, body);
    if (component.kind == ComponentKind::number) {
      body += '_';
    } else if (after_underscore || could_be_misread(std::string_view(body).substr(start))) {
      body.insert(start, "00");
    }
    after_underscore = component.text.ends_with('_');
  }
  return body;
}

}  // namespace profilt::lean
