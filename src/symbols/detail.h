#pragma once

#include <compare>
#include <string_view>

#include "symbols/symbol.h"

namespace profilt {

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

}  // namespace profilt
