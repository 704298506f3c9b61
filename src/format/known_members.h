#pragma once

// The members that a profile and its markers are known to have, and what kind of text each holds. This is the
// list of what `--scrub` keeps, which docs/sharing.md repeats: a member that is missing here is removed.

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "format/document.h"

namespace re2 {
class RE2;
}

namespace profilt {

enum class Holds : std::uint8_t {
  kNumbers,   ///< Any text in it is somebody's own.
  kWords,     ///< The format's own, which its form lists.
  kCode,      ///< A constant of some program, or a hash, which has its form.
  kName,      ///< Of a category, a counter or the like.
  kLibrary,   ///< A library's name or path.
  kId,        ///< Of a process or a thread. Other members must go on matching it.
  kKey,       ///< A payload's type, or the key of one of its fields. Likewise.
  kTemplate,  ///< A label that is put together from a marker's fields.
  kProse,     ///< Free text, in a member that the viewer needs.
  kUrl,
  kPath,
  kPrivate,   ///< Nothing in it is harmless, not even a number.
  kStrings,   ///< Text that the passes see, in a group or in a plan.
  kPayloads,  ///< Likewise, at any depth.
};

/// An array counts as its elements.
struct KnownMember {
  std::string key;
  Holds holds = Holds::kNumbers;
  std::shared_ptr<const re2::RE2> form = {};
  bool is_string_index = false;
  bool has_more_numbers = false;  ///< Under keys that are made of a garbage collector's words.
  std::vector<KnownMember> members = {};

  /// Null if it is unknown.
  [[nodiscard]] const KnownMember* find(std::string_view name) const;

  [[nodiscard]] bool fits_form(std::string_view text) const;
};

/// Of any profile.
const KnownMember& built_in_members();

/// Of payloads, by their type. Any other type has the fields of "".
const std::map<std::string, KnownMember, std::less<>>& built_in_fields();

/// Of the whole JSON text that is written for `document`.
KnownMember known_members(const Document& document);

/// The fields of payloads: those that are always known, and those that a profile's schemas declare.
class KnownFields {
 public:
  explicit KnownFields(const Document& document);

  [[nodiscard]] const KnownMember& of(std::string_view type) const;

  /// Whether any payload can have a field of this key.
  [[nodiscard]] bool has_key(std::string_view key) const { return keys_.contains(key); }

  /// Whether a type or a key is always known, and so is nobody's own.
  [[nodiscard]] static bool is_built_in(std::string_view word);

 private:
  std::map<std::string, KnownMember, std::less<>> types_;
  std::set<std::string, std::less<>> keys_;
};

}  // namespace profilt
