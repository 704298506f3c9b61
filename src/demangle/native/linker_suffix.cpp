#include "demangle/native/linker_suffix.h"

#include "demangle/characters.h"

namespace profilt {
namespace {

constexpr std::array<std::string_view, 7> kCloneKinds = {"cold", "part",     "isra",  "constprop",
                                                         "llvm", "lto_priv", "__uniq"};

}  // namespace

std::string_view take_linker_suffix(std::string_view& symbol) {
  std::string_view rest = symbol;
  symbol = take(rest, std::min(symbol.find('.'), symbol.find('@')));
  return rest;
}

bool append_linker_suffix(std::string_view suffix, std::string& out) {
  std::string_view separator = " ";
  while (!suffix.empty() && suffix != "@plt") {
    std::string_view rest = suffix;
    if (!consume(rest, ".")) return false;
    const std::string_view kind = take_while(rest, is_identifier_char);
    if (is_digit(peek(rest, 1)) && consume(rest, ".")) take_while(rest, is_digit);

    const std::string_view clone = take(suffix, suffix.size() - rest.size());
    if (kind == "localalias") continue;
    if (std::find(kCloneKinds.begin(), kCloneKinds.end(), kind) == kCloneKinds.end()) return false;
    out.append(separator).append(clone);
    separator = "";
  }
  if (!suffix.empty()) out.append(separator).append(suffix);
  return true;
}

}  // namespace profilt
