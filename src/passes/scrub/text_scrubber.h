#pragma once

#include <atomic>
#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "passes/scrub/command_lines.h"
#include "passes/scrub/places.h"
#include "profilt/rewrite.h"
#include "text/pattern.h"

namespace profilt {

/// `--scrub`, `--scrub-keep` and `--redact`, ready for use.
struct ScrubOptions {
  ScrubOptions() = default;

  /// Throws Error for a bad expression, and for `scrub_keep` without `scrub`.
  explicit ScrubOptions(const EditOptions& options);

  [[nodiscard]] bool any() const { return scrub || !redacted.empty(); }

  bool scrub = false;
  std::vector<Pattern> kept_markers;
  std::vector<Pattern> redacted;
};

/// What `--scrub` can remove, as it is listed for the user.
enum class Removed : std::uint8_t {
  kDirectories,
  kUrls,
  kExtensions,
  kArguments,
  kMarkerText,
  kScreenshots,
  kPrivateWindows,
  kSources,
  kOther,
};

/// What a text is, which decides how much of it stays.
enum class TextKind : std::uint8_t {
  kFunction,
  kFile,
  kMarkerName,
  kHost,
  kExtension,
  kThread,
  kProcess,
  kFreeText,  ///< This and the next change no state, so any thread may ask at any time.
  kSourceLine,
  kId,  ///< This and the next share state only with each other.
  kKey,
};

/// `--scrub` and `--redact`, for one text at a time. Texts that differ in their places or ids stay different.
class TextScrubber {
 public:
  explicit TextScrubber(ScrubOptions options) : options_(std::move(options)) {}

  /// Learns the command lines. Must come before any text of the profile.
  void read(const Document& document);

  [[nodiscard]] const ScrubOptions& options() const { return options_; }

  /// Returns whether `text` changed.
  bool scrub(std::string& text, TextKind kind);

  /// Only the part of `--redact`.
  bool redact(std::string& text);

  /// Gives numbers to the places in `text`, as `scrub` would.
  void number_places(const std::string& text, TextKind kind);

  void note(Removed what) { removed_ |= 1U << static_cast<unsigned>(what); }
  void note_kept_marker() { kept_marker_ = true; }

  /// What went, and what is left to read.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::string without_places(const std::string& text, TextKind kind);
  bool cut_arguments(std::string& text, TextKind kind) const;
  bool scrub_identifier(std::string& text, TextKind kind);

  ScrubOptions options_;
  CommandLines commands_;
  PlaceNumbers places_;

  std::unordered_map<std::string, std::string> identifiers_;  // Those that changed.
  std::unordered_map<std::string, std::uint64_t> uses_;       // Of each new spelling.
  std::uint64_t numbered_ids_ = 0;

  std::atomic<unsigned> removed_ = 0;
  std::atomic<bool> kept_marker_ = false;
  std::atomic<bool> any_redacted_ = false;
};

}  // namespace profilt
