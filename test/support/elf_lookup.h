#pragma once

// Asks the ELF reader directly, about files that tests link with kBuildIdFlag.

#include <string>
#include <vector>

#include "symbols/symbol_source.h"

namespace profilt::test {

/// Gives a binary the ids of `library_at`.
inline constexpr const char* kBuildIdFlag = "-Wl,--build-id=0xd574a18cd74b0d17abf4bd7c4d474a9f9fa06b03";

Library library_at(const std::string& path);

struct Answer {
  Symbols symbols;
  SourceReport finding;

  /// "outer:11 > inner:7", without the lines that are unknown. Empty if the address has no symbol.
  [[nodiscard]] std::string at(Address address) const;
};

Answer look_up(const Library& library, std::vector<Address> addresses,
               const std::vector<std::string>& directories = {});

/// According to nm.
Address address_of(const std::string& symbol, const std::string& path);

}  // namespace profilt::test
