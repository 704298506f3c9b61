#include "passes/scrub/scrub_markers.h"

#include <map>
#include <unordered_map>

#include "format/marker_spans.h"

namespace profilt {
namespace {

/// What becomes of the payloads of one group. It goes by the strings as they were read, and outlives them.
class Payloads {
 public:
  Payloads(Strings& strings, MemberScrubber& members, TextScrubber& texts)
      : members_(members), texts_(texts) {
    const std::vector<Pattern>& patterns = texts.options().kept_markers;
    for (Row row = 0; !patterns.empty() && row < strings.size(); ++row)
      kept_names_.push_back(any_found_in(patterns, strings[row]));
  }

  [[nodiscard]] bool goes_by_name() const { return !kept_names_.empty(); }

  /// A string may also be a name, which stays. So each field gets a string of its own.
  void copy_strings(std::span<const json::Child> payload, Strings& strings, Row stored_count) {
    for (const KnownMember& field : members_.fields().of(type_of(payload)).members) {
      const Row row = field.is_string_index ? json::to_index(json::find_member(payload, field.key)) : kNone;
      if (row >= stored_count) continue;
      const auto [copies, fresh] = copies_[&field].try_emplace(row);
      if (!fresh) continue;
      const std::string text = strings.whole(row);
      const auto copy = [&](bool is_kept) {
        const std::string kept = members_.field_text(field, text, is_kept);
        return kept == text && strings.is_exact(row) ? row : strings.add(kept);
      };
      copies->second = {copy(false), goes_by_name() ? copy(true) : kNone};
    }
  }

  [[nodiscard]] Row string_for(const Marker& marker, std::string_view key, Row row) const {
    const auto field = copies_.find(members_.fields().of(marker.type).find(key));
    if (field == copies_.end() || !field->second.contains(row)) return kNone;
    const Copies& copies = field->second.at(row);
    return is_kept(marker) ? copies.kept : copies.scrubbed;
  }

  void scrub(const Marker& marker, std::string& payload) const {
    if (payload == "null") return;
    const bool kept = is_kept(marker);
    if (kept) texts_.note_kept_marker();
    members_.scrub_payload(payload, members_.fields().of(marker.type), kept);
  }

 private:
  struct Copies {
    Row scrubbed = kNone;
    Row kept = kNone;
  };

  [[nodiscard]] bool is_kept(const Marker& marker) const {
    return goes_by_name() &&
           ((marker.name < kept_names_.size() && kept_names_[marker.name]) ||
            (!marker.type.empty() && any_found_in(texts_.options().kept_markers, marker.type)));
  }

  MemberScrubber& members_;
  TextScrubber& texts_;
  RowMask kept_names_;
  std::map<const KnownMember*, std::unordered_map<Row, Copies>> copies_;
};

}  // namespace

void scrub_markers(ThreadGroup& group, const PrivateBrowsing& private_browsing, MemberScrubber& members,
                   TextScrubber& texts) {
  Strings& strings = group.texts->strings;
  const Row stored_count = strings.size();
  const auto payloads = std::make_shared<Payloads>(strings, members, texts);
  Markers::Revision revision{.needs_names = payloads->goes_by_name(),
                             .edit = std::bind_front(&Payloads::scrub, payloads)};
  if (texts.options().scrub) revision.redirect = std::bind_front(&Payloads::string_for, payloads);

  const auto goes_whole = [&](std::span<const json::Child> payload) {
    const bool is_screenshot = type_of(payload) == kScreenshotType;
    if (!is_screenshot && !private_browsing.owns(payload)) return false;
    texts.note(is_screenshot ? Removed::kScreenshots : Removed::kPrivateWindows);
    return true;
  };
  for (StackTables& tables : group.stack_tables) {
    for (Thread& thread : tables.threads) {
      bool drops_any = false;
      const auto look_at = [&](std::span<const json::Child> payload) {
        if (goes_whole(payload)) {
          drops_any = true;
        } else {
          payloads->copy_strings(payload, strings, stored_count);
        }
      };
      if (texts.options().scrub) thread.markers.for_each_payload(look_at);
      if (drops_any) {
        keep_markers(
            thread.markers, [](const MarkerSpan& span) { return !span.is_marked; },
            [&](const Marker& marker) { return goes_whole(marker.payload); });
      }
      thread.markers.revise(revision);
    }
  }
}

}  // namespace profilt
