#pragma once

#include <string>
#include <string_view>

namespace profilt {

/// Cuts `symbol` at its first '.' or '@', and returns the part cut off.
std::string_view take_linker_suffix(std::string_view& symbol);

/// Appends a space and a suffix such as ".part.0.cold" or "@plt", less any ".localalias".
/// Returns false if compilers and linkers add no such suffix, as with a file's extension.
bool append_linker_suffix(std::string_view suffix, std::string& out);

}  // namespace profilt
