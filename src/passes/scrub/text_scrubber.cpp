#include "passes/scrub/text_scrubber.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <array>

#include "passes/selection.h"

namespace profilt {
namespace {

using enum TextKind;

/// No expression for letters or digits matches these, so a second run changes nothing.
constexpr std::string_view kBlackedOut = "█";
constexpr std::array kBinaryDigits{"▄", "▀"};

/// As recorders, the viewer and an earlier run spell the ids of processes and threads.
bool is_plain_id(const std::string& text) {
  static const RE2 id(R"((?:[\d.:<> █▄▀-]|id|from profile)*|0x[[:xdigit:]]+)");
  return RE2::FullMatch(text, id);
}

/// As the viewer names the library of an add-on's functions.
bool names_extension(const std::string& text) { return text.starts_with("Extension \""); }

bool may_be_private(const std::string& text, TextKind kind) {
  return kind == kHost || kind == kExtension || may_mention_place(text) || names_extension(text);
}

/// samply's copies of the samples for each CPU are known by these, and would otherwise be counted again.
bool marks_copies(const std::string& text, TextKind kind) {
  return kind == kId ? text == "0" : (kind == kThread || kind == kProcess) && text == "CPU";
}

}  // namespace

ScrubOptions::ScrubOptions(const EditOptions& options)
    : scrub(options.scrub),
      kept_markers(compile_patterns("--scrub-keep", options.scrub_keep)),
      redacted(compile_patterns("--redact", options.redact)) {
  if (!scrub && !kept_markers.empty()) throw Error("--scrub-keep needs --scrub");
}

void TextScrubber::read(const Document& document) {
  if (options_.scrub) commands_.read(document);
}

std::string TextScrubber::without_places(const std::string& text, TextKind kind) {
  const Alias alias = [&](Place place, const std::string& recorded) {
    std::string spelled = kind >= kFreeText     ? unnumbered(place, recorded)
                          : kind == kMarkerName ? places_.alias_in_marker(place, recorded)
                                                : places_.alias(place, recorded);
    if (spelled != recorded) note(static_cast<Removed>(place));
    return spelled;
  };
  if (kind == kHost || kind == kExtension)
    return alias(kind == kHost ? Place::kUrl : Place::kExtension, text);
  if (kind == kFile) return names_extension(text) ? alias(Place::kExtension, text) : alias_file(text, alias);
  if (kind == kSourceLine) return alias_places(text, Medium::kCode, alias);
  return alias_places(text, kind >= kFreeText ? Medium::kText : Medium::kName, alias);
}

bool TextScrubber::cut_arguments(std::string& text, TextKind kind) const {
  if (kind == kFile || kind == kHost || kind == kExtension || kind >= kSourceLine) return false;
  // samply's name for a thread that a CPU ran.
  const std::size_t ids = text.ends_with(')') ? text.rfind(" (pid: ") : std::string::npos;
  if (kind != kThread && kind != kProcess && ids == std::string::npos) return commands_.cut_repeats(text);
  std::string cut = kind == kProcess           ? commands_.cut_process(text)
                    : ids == std::string::npos ? commands_.cut_thread(text)
                                               : commands_.cut_thread(text.substr(0, ids)) + text.substr(ids);
  text.swap(cut);
  return text != cut;
}

void TextScrubber::number_places(const std::string& text, TextKind kind) {
  if (!options_.scrub || !may_be_private(text, kind)) return;
  std::string cut = text;
  cut_arguments(cut, kind);
  without_places(cut, kind);
}

bool TextScrubber::scrub(std::string& text, TextKind kind) {
  if (marks_copies(text, kind)) return false;
  if (kind == kId || kind == kKey) return scrub_identifier(text, kind);
  bool changed = options_.scrub && cut_arguments(text, kind);
  if (changed) note(Removed::kArguments);
  if (options_.scrub && may_be_private(text, kind)) {
    std::string aliased = without_places(text, kind);
    changed |= aliased != text;
    text = std::move(aliased);
  }
  return redact(text) || changed;
}

bool TextScrubber::redact(std::string& text) {
  bool changed = false;
  for (const Pattern& pattern : options_.redacted) changed |= pattern.replace_all(text, kBlackedOut);
  if (changed) any_redacted_ = true;
  return changed;
}

bool TextScrubber::scrub_identifier(std::string& text, TextKind kind) {
  if (const auto known = identifiers_.find(text); known != identifiers_.end()) {
    text = known->second;
    return true;
  }
  std::string spelled = text;
  if (options_.scrub && kind == kKey && may_mention_place(text)) spelled = without_places(text, kind);
  if (options_.scrub && kind == kId && !is_plain_id(text)) {
    note(Removed::kOther);
    spelled = fmt::format("<id {}>", ++numbered_ids_);
  }
  redact(spelled);
  if (spelled == text) return false;
  for (std::uint64_t earlier = uses_[spelled]++; earlier > 0; earlier /= 2)
    spelled += kBinaryDigits.at(earlier % 2);
  text = identifiers_[text] = spelled;
  return true;
}

std::vector<std::string> TextScrubber::notes() const {
  constexpr std::array kNames{"directories",
                              "URLs",
                              "extensions",
                              "arguments and hosts after programs' names",
                              "markers' text",
                              "screenshots",
                              "private windows",
                              "embedded sources",
                              "other text that is not known to be harmless"};
  std::vector<std::string> notes;
  if (options_.scrub) {
    std::vector<std::string_view> names;
    for (std::size_t what = 0; what < kNames.size(); ++what) {
      if ((removed_ >> what & 1) != 0) names.emplace_back(kNames[what]);
    }
    notes.push_back(fmt::format(
        "--scrub {}{}. Left for you to read: the names of functions, files, libraries, programs, threads, "
        "markers, categories and counters{}",
        names.empty() ? "found nothing to remove" : "removed ", fmt::join(names, ", "),
        kept_marker_ ? ", and the text that --scrub-keep kept" : ""));
  }
  if (!options_.kept_markers.empty() && !kept_marker_)
    notes.emplace_back("--scrub-keep matched no marker with a payload");
  if (!options_.redacted.empty())
    notes.emplace_back(any_redacted_ ? "--redact blacked out its matches" : "--redact matched nothing");
  return notes;
}

}  // namespace profilt
