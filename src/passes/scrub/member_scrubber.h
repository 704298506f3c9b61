#pragma once

// Scrubs the text that lies in the JSON itself, and not in a string table: by walking the JSON and the tree
// of known members together. What has no place in that tree has none in the output.

#include <map>
#include <optional>
#include <string>

#include "format/known_members.h"
#include "passes/scrub/text_scrubber.h"

namespace profilt {

inline constexpr std::string_view kRemovedText = "<removed>";

class MemberScrubber {
 public:
  /// `texts` must outlive this. Numbers the directories of the libraries.
  MemberScrubber(const Document& document, TextScrubber& texts);

  [[nodiscard]] const KnownFields& fields() const { return fields_; }

  /// For the whole profile, once its groups and its plan are scrubbed. This must outlive the result.
  SourcePtr scrub_profile(SourcePtr json);

  /// `is_kept` if the user vouches for the marker.
  void scrub_payload(std::string& payload, const KnownMember& fields, bool is_kept);

  /// What becomes of the text of a payload's field. Any thread may ask, unless the field holds an id or a
  /// key.
  [[nodiscard]] std::string field_text(const KnownMember& field, std::string text, bool is_kept);

 private:
  class Walk;

  /// Nothing if the member is to go.
  std::optional<std::string> text_of(const KnownMember& member, std::string text, bool keeps_text);
  [[nodiscard]] std::string placeholders_of(const std::string& label) const;
  bool scrub_key(std::string& key);

  TextScrubber& texts_;
  KnownMember members_;
  KnownFields fields_;
  std::map<std::string, std::string> libraries_;
};

}  // namespace profilt
