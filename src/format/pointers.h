#pragma once

// Where things lie in a profile, as paths of json::Visitor.

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "json/scanner.h"

namespace profilt {

inline bool is_one_of(std::string_view path, std::initializer_list<std::string_view> paths) {
  return std::find(paths.begin(), paths.end(), path) != paths.end();
}

inline std::string_view parent_of(std::string_view path) { return path.substr(0, path.rfind('/')); }

/// `path` from the Gecko process that it lies in: without the old DevTools wrapper and the parent processes.
inline std::string_view within_process(std::string_view path) {
  const auto strip = [&](std::string_view prefix) {
    const bool found =
        path.starts_with(prefix) && (path.size() == prefix.size() || path[prefix.size()] == '/');
    if (found) path.remove_prefix(prefix.size());
    return found;
  };
  strip("/profile");
  while (strip("/processes/*")) {
  }
  return path;
}

enum class StringTable {
  kNone,
  kNames,      ///< Processed profiles: an entry is a whole name.
  kLocations,  ///< Gecko profiles: a name may be part of an entry.
};

inline StringTable string_table_at(std::string_view path, json::Kind kind) {
  if (kind != json::Kind::kArray) return StringTable::kNone;
  if (is_one_of(path, {"/shared/stringArray", "/threads/*/stringArray", "/threads/*/stringTable/_array"})) {
    return StringTable::kNames;
  }
  return within_process(path) == "/threads/*/stringTable" ? StringTable::kLocations : StringTable::kNone;
}

inline bool leads_to_string_table(std::string_view path, json::Kind kind) {
  const std::string_view local = within_process(path);
  if (kind == json::Kind::kArray) return is_one_of(local, {"/threads", "/processes"});
  return kind == json::Kind::kObject &&
         is_one_of(local, {"", "/shared", "/threads/*", "/threads/*/stringTable"});
}

/// Up to Gecko 4, a child process is a string that holds a whole profile.
inline bool is_embedded_process(std::string_view path, json::Kind kind) {
  return kind == json::Kind::kString && is_one_of(within_process(path), {"/threads/*", ""});
}

}  // namespace profilt
