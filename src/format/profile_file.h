#pragma once

#include <optional>

#include "format/convert/convert.h"
#include "format/pointers.h"
#include "format/slabs/slabs.h"
#include "format/tables/schema.h"
#include "json/outline.h"
#include "stream/input.h"

namespace profilt {

// Members of `meta` that are our own. The viewer needs an interval, so one stands there even if it is
// unknown.
inline constexpr std::string_view kIntervalIsUnknown = "intervalIsUnknown";
inline constexpr std::string_view kTimesAreUnknown = "timesAreUnknown";
inline constexpr std::string_view kSourceChecksum = "sourceChecksum";
inline constexpr std::string_view kCounted = "counted";
inline constexpr std::string_view kShownUnit = "shownUnit";
inline constexpr std::string_view kProcessesHaveLabels = "processesHaveLabels";  ///< As "run1: app".

/// What decides how a profile is treated.
struct Summary {
  bool gecko = false;
  int version = 0;            ///< Of the processed format; -1 if `gecko`.
  bool raw = false;           ///< The viewer would take its functions for addresses still to be resolved.
  bool symbolicated = false;  ///< It says so. Some profiles say neither.
  double start_time_ms = 0;
  double interval_ms = 0;       ///< 0 if unknown.
  std::string counted = {};     ///< What the weights are of, if their unit does not say.
  std::string shown_unit = {};  ///< "seconds" in place of "ms", or "counts" in place of "samples".
  bool has_times = true;
  double source_checksum = 0;  ///< Tells imported recordings apart, where no start time does.
  std::string left_out = {};   ///< A line for the user, on what an import did not carry over.

  [[nodiscard]] StringTable string_table() const {
    return gecko ? StringTable::kLocations : StringTable::kNames;
  }
  [[nodiscard]] bool needs_conversion() const { return version < kOldestEditable; }
  [[nodiscard]] bool is_newer_than_known() const { return version > kNewestKnown; }
  [[nodiscard]] bool is_fully_known() const { return !needs_conversion() && !is_newer_than_known(); }
};

/// Throws BadInput, saying what to do, if the profile is too new to be edited.
void check_editable(const Summary& summary);

/// An input that holds a profile, in either container.
class ProfileFile {
 public:
  /// Reads as far as the summary needs, which is a few kilobytes unless `meta` comes late.
  /// Throws WrongKindOfInput for JSON that is no profile, and BadInput.
  explicit ProfileFile(Input& input);

  /// For an input in another tool's `format`, of which `json` has been made.
  ProfileFile(Input& input, std::string_view format, Spool json, std::string left_out = "");

  /// Empty for the Firefox Profiler's own formats.
  [[nodiscard]] std::string_view imported_from() const { return imported_from_; }

  /// The whole profile as JSON, not converted, for a reader that needs no more of the input afterwards.
  [[nodiscard]] SourcePtr read_once();

  /// These are of a profile that has tables: one that `needs_conversion` is converted when its text is
  /// wanted. The text must first be read through once.
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] const Seekable& text();

  /// Likewise, but never converted.
  [[nodiscard]] const Summary& stored_summary() const { return summary_; }
  [[nodiscard]] const Seekable& stored_text();

  /// Names what a conversion has left out, if anything.
  [[nodiscard]] std::string omission() const { return converted_ ? converted_->omission : ""; }

  [[nodiscard]] Input& input() const { return input_; }

  /// Null for a JSON file.
  [[nodiscard]] SlabFile* slabs() { return slabs_ ? &*slabs_ : nullptr; }

 private:
  Input& input_;
  std::string_view imported_from_;
  std::optional<SlabFile> slabs_;
  Summary summary_;
  std::unique_ptr<Seekable> text_;
  std::optional<Converted> converted_;
};

/// Of JSON that is known to be a profile.
Summary summarise(Source& json);

/// The profile itself, which old DevTools exports wrap in another object.
json::Value top_level(json::Value root);

}  // namespace profilt
