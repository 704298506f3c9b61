#pragma once

// Paths and URLs. No directory is taken for a home, or for harmless: all but the public ones get a number.

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

namespace profilt {

enum class Place : std::uint8_t { kDirectory, kUrl, kExtension };

/// What stands for a private place, given its text.
using Alias = std::function<std::string(Place kind, const std::string& text)>;

/// A quick test. If it fails, the text has no path or URL in it.
bool may_mention_place(std::string_view text);

/// For text that is one file's path or URL: "<dir 3>/util.c".
std::string alias_file(const std::string& file, const Alias& alias);

/// What places are mentioned in.
enum class Medium : std::uint8_t {
  kName,  ///< Each path becomes what `alias_file` makes of it. A URL takes all the rest with it.
  /// Its owner vouches for it: each private path goes whole, and the words around it stay. A URL takes the
  /// rest with it only if that may belong to it.
  kText,
  kCode,  ///< Likewise, but relative paths stay, as in an `#include`.
};

std::string alias_places(const std::string& text, Medium medium, const Alias& alias);

/// "<path>" or "<URL>", so it keeps nothing apart.
std::string unnumbered(Place kind, const std::string& text);

/// Gives each place a number, in the order that they are asked about. What an earlier run numbered keeps its
/// number, unless that is taken.
class PlaceNumbers {
 public:
  std::string alias(Place kind, const std::string& text);

  /// Views read no markers, yet must agree with a written profile. So what only they mention counts apart.
  std::string alias_in_marker(Place kind, const std::string& text);

 private:
  struct Numbers {
    std::unordered_map<std::string, std::uint64_t> given;
    std::unordered_map<std::string, std::uint64_t> given_in_markers;
    std::set<std::uint64_t> taken;
    std::uint64_t next = 1;
  };

  std::array<Numbers, 3> by_kind_;
};

}  // namespace profilt
