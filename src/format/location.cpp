#include "format/location.h"

#include <optional>

#include "demangle/lean/lean_symbol.h"

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Removes `lead` and one or more digits from the end of `text`, if they are there.
bool strip_number(std::string_view& text, std::string_view lead) {
  const std::size_t size = text.find_last_not_of("0123456789") + 1;
  if (size == text.size() || !text.substr(0, size).ends_with(lead)) return false;
  text = text.substr(0, size - lead.size());
  return true;
}

/// "NAME (in LIB)", then perhaps " + 123" or " (FILE:LINE)".
std::optional<Location> parse_native(std::string_view entry) {
  constexpr std::string_view kIn = " (in ";
  const std::size_t in = entry.rfind(kIn);
  const std::size_t close = entry.find(')', in);
  if (close == kNowhere) return std::nullopt;
  std::string_view rest = entry.substr(close + 1);
  const bool fits = rest.empty() ||
                    (rest.starts_with(" (") && rest.ends_with(')') && rest.find(':') != kNowhere) ||
                    (strip_number(rest, " + ") && rest.empty());
  if (!fits) return std::nullopt;
  return Location{Location::Form::kNative, entry.substr(0, in),
                  entry.substr(in + kIn.size(), close - in - kIn.size())};
}

std::string_view last_of_chain(std::string_view urls) {
  constexpr std::string_view kArrow = " -> ";
  const std::size_t arrow = urls.rfind(kArrow);
  return arrow == kNowhere ? urls : urls.substr(arrow + kArrow.size());
}

/// "NAME (URL:LINE:COLUMN)" or "URL:LINE:COLUMN", where the column and a final "[N]" are optional.
std::optional<Location> parse_script(std::string_view entry) {
  if (entry.ends_with(']')) {
    entry.remove_suffix(1);
    if (!strip_number(entry, "[")) return std::nullopt;
  }
  const bool named = entry.ends_with(')');
  if (named) entry.remove_suffix(1);
  std::string_view url = entry;
  if (!strip_number(url, ":")) return std::nullopt;
  strip_number(url, ":");
  const std::string_view place = entry.substr(url.size() + 1);
  if (!named) return Location{Location::Form::kScript, "", last_of_chain(url), place};
  const std::size_t open = url.rfind(" (");
  if (open == kNowhere) return std::nullopt;
  return Location{Location::Form::kScript, url.substr(0, open), last_of_chain(url.substr(open + 2)), place};
}

}  // namespace

Location parse_location(std::string_view entry) {
  if (is_address(entry)) return {Location::Form::kAddress, entry};
  if (const auto native = parse_native(entry)) return *native;
  return parse_script(entry).value_or(Location{Location::Form::kLabel, entry});
}

Demangled print_entry(const Demangler& demangler, StringTable table, std::string_view entry, std::string& out,
                      bool is_script) {
  if (table == StringTable::kNames) return demangler.print(entry, out, is_script);
  const Location before = parse_location(entry);
  const Demangled result = demangler.print(before.name, out, before.form == Location::Form::kScript);
  if (result == Demangled::kNo) return result;
  out += entry.substr(before.name.size());
  // A name that came to end in ":12" would turn the frame into JavaScript.
  return parse_location(out).form == before.form ? result : Demangled::kNo;
}

bool entry_shows_lean(StringTable table, std::string_view entry) {
  if (table == StringTable::kNames) return lean::shows_lean(entry);
  const Location location = parse_location(entry);
  return lean::shows_lean(location.name) || lean::shows_lean(location.origin);
}

bool is_address(std::string_view name) {
  return name.size() > 2 && name.starts_with("0x") &&
         name.find_first_not_of("0123456789abcdefABCDEF", 2) == kNowhere;
}

}  // namespace profilt
