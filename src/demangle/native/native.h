#pragma once

// What C++, Rust and D symbols share.

#include <optional>
#include <string_view>

#include "demangle/characters.h"
#include "json/spelling.h"

namespace profilt {

struct NativeSymbol {
  std::string_view body;     ///< From the scheme's letter on.
  std::string_view version;  ///< "@plt" or "@@GLIBCXX_3.4".
  bool stripped;             ///< samply took the underscore, so this may be any word.
};

/// Less a suffix that says nothing of the name: Mach-O's for a thread-local variable's first value, or a hash
/// that makes a local symbol unique.
constexpr std::string_view without_dollar_suffix(std::string_view name) {
  constexpr size_t kHashSize = 33;
  consume_suffix(name, "$tlv$init");
  if (name.size() <= kHashSize || name[name.size() - kHashSize] != '$') return name;
  const bool is_hash = consists_of(name.substr(name.size() - kHashSize + 1), is_hex_digit);
  return is_hash ? name.substr(0, name.size() - kHashSize) : name;
}

/// Splits a symbol that starts with `letter` after one underscore, two (Mach-O) or none.
inline std::optional<NativeSymbol> split_native(std::string_view symbol, char letter) {
  const bool stripped = !consume(symbol, "_");
  consume(symbol, "_");
  if (peek(symbol) != letter) return std::nullopt;

  static constexpr AlnumOr kAscii("_$.");
  static constexpr AlnumOr kVersion("_.@");
  const std::string_view name = take_while(symbol, [](char c) { return kAscii(c) || !is_ascii(c); });
  if (!symbol.empty() && (symbol.front() != '@' || !consists_of(symbol, kVersion))) return std::nullopt;
  if (!json::is_utf8(name)) return std::nullopt;
  return NativeSymbol{without_dollar_suffix(name), symbol, stripped};
}

/// Whether `symbol` is Rust's older scheme, which is also valid C++.
bool is_legacy_rust(const NativeSymbol& symbol);

}  // namespace profilt
