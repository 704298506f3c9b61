#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/library.h"

namespace profilt {

/// From the start of a library's image.
using Address = std::uint32_t;

/// What is at an address. Names are not demangled yet.
struct Symbol {
  struct Call {
    std::string function;
    std::string file;        ///< Empty if unknown.
    std::uint32_t line = 0;  ///< In this function; 0 if unknown.
  };

  Address start = 0;
  std::optional<std::uint32_t> size;
  std::vector<Call> calls;  ///< The symbol's own function, then each one inlined in the one before.
  /// The recorded address does not mean what it seems to, so a name that was found for it before is suspect.
  bool corrected = false;
};

/// For an inlined call whose name the compiler did not record.
inline constexpr const char* kUnknownFunction = "<unknown>";

inline bool covers(const Symbol& symbol, Address address) {
  return address >= symbol.start && (!symbol.size || address - symbol.start < *symbol.size);
}

/// How much is known of an address. More replaces less, whether it comes from another source or a later run.
struct Detail {
  enum Name { kAddress, kStart, kSymbol };  ///< kStart is `fun_<hex>`, from unwind tables.
  enum Place { kNowhere, kFile, kLine, kNamelessInlines, kInlines };

  Name name = kAddress;
  Place place = kNowhere;

  auto operator<=>(const Detail&) const = default;
};

Detail::Name detail_of_name(std::string_view name);
Detail detail_of(const Symbol& symbol);

using Symbols = std::map<Address, Symbol>;

/// The addresses of one library and what has been found for them.
struct Lookup {
  Library library;
  std::vector<Address> addresses;  ///< Ascending, without repeats.
  Symbols symbols;
  double loaded_at_ms = 0;  ///< When the first process that uses the library started, since 1970.
};

/// By the library's index in the profile.
using Lookups = std::map<std::uint32_t, Lookup>;

}  // namespace profilt
