#pragma once

#include <string_view>

#include "demangle/demangler.h"
#include "format/pointers.h"

namespace profilt {

/// An entry of a Gecko string table, as the viewer reads it. The parts point into the entry.
struct Location {
  enum class Form { kAddress, kNative, kScript, kLabel };

  Form form = Form::kLabel;
  std::string_view name;    ///< For a script's top level, empty. Otherwise the start of the entry.
  std::string_view origin;  ///< The library, or the last URL of a chain "LOADER -> SCRIPT".
  std::string_view place;   ///< A script's "LINE" or "LINE:COLUMN".
};

Location parse_location(std::string_view entry);

/// As Demangler::print, for the name in an entry of such a table. Gecko's say themselves which are scripts'.
/// What it appends is of no use if it returns kNo.
Demangled print_entry(const Demangler& demangler, StringTable table, std::string_view entry, std::string& out,
                      bool is_script = false);

/// Whether the entry shows that its profile has Lean in it.
bool entry_shows_lean(StringTable table, std::string_view entry);

/// Whether a function has only its address for a name.
bool is_address(std::string_view name);

}  // namespace profilt
