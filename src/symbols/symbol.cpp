#include "symbols/symbol.h"

#include <algorithm>

#include "format/location.h"

namespace profilt {

Detail::Name detail_of_name(std::string_view name) {
  if (is_address(name) || name.starts_with("<unknown at 0x"))
    return Detail::kAddress;  // The second is the viewer's.
  const bool start = name.size() > 4 && name.starts_with("fun_") &&
                     name.find_first_not_of("0123456789abcdef", 4) == std::string_view::npos;
  return start ? Detail::kStart : Detail::kSymbol;
}

Detail detail_of(const Symbol& symbol) {
  const Symbol::Call& outer = symbol.calls.front();
  const auto is_nameless = [](const Symbol::Call& call) { return call.function == kUnknownFunction; };
  Detail::Place place = outer.line != 0       ? Detail::kLine
                        : !outer.file.empty() ? Detail::kFile
                                              : Detail::kNowhere;
  if (symbol.calls.size() > 1) {
    place = std::any_of(symbol.calls.begin(), symbol.calls.end(), is_nameless) ? Detail::kNamelessInlines
                                                                               : Detail::kInlines;
  }
  return {detail_of_name(outer.function), place};
}

}  // namespace profilt
