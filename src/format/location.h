#pragma once

#include <string_view>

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

/// Whether a function has only its address for a name.
bool is_address(std::string_view name);

}  // namespace profilt
