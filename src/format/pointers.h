#pragma once

// Where things lie in a profile, as pointers of json::Visitor.

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "json/scanner.h"

namespace profilt {

inline bool is_one_of(std::string_view pointer, std::initializer_list<std::string_view> pointers) {
  return std::find(pointers.begin(), pointers.end(), pointer) != pointers.end();
}

inline std::string_view parent_of(std::string_view pointer) { return pointer.substr(0, pointer.rfind('/')); }

/// `pointer` from the Gecko process that it lies in: without the old DevTools wrapper and the parent
/// processes.
inline std::string_view within_process(std::string_view pointer) {
  const auto strip = [&](std::string_view prefix) {
    const bool found =
        pointer.starts_with(prefix) && (pointer.size() == prefix.size() || pointer[prefix.size()] == '/');
    if (found) pointer.remove_prefix(prefix.size());
    return found;
  };
  strip("/profile");
  while (strip("/processes/*")) {
  }
  return pointer;
}

enum class StringTable {
  kAbsent,
  kNames,      ///< Processed profiles: an entry is a whole name.
  kLocations,  ///< Gecko profiles: a name may be part of an entry.
};

inline StringTable string_table_at(std::string_view pointer, json::Kind kind) {
  if (kind != json::Kind::kArray) return StringTable::kAbsent;
  if (is_one_of(pointer,
                {"/shared/stringArray", "/threads/*/stringArray", "/threads/*/stringTable/_array"})) {
    return StringTable::kNames;
  }
  return within_process(pointer) == "/threads/*/stringTable" ? StringTable::kLocations : StringTable::kAbsent;
}

inline bool leads_to_string_table(std::string_view pointer, json::Kind kind) {
  const std::string_view local = within_process(pointer);
  if (kind == json::Kind::kArray) return is_one_of(local, {"/threads", "/processes"});
  return kind == json::Kind::kObject &&
         is_one_of(local, {"", "/shared", "/threads/*", "/threads/*/stringTable"});
}

/// Up to Gecko 4, a child process is a string that holds a whole profile.
inline bool is_embedded_process(std::string_view pointer, json::Kind kind) {
  return kind == json::Kind::kString && is_one_of(within_process(pointer), {"/threads/*", ""});
}

}  // namespace profilt
