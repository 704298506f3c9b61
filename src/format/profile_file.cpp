#include "format/profile_file.h"

#include <fmt/format.h>

#include "format/pointers.h"
#include "stream/seekable_input.h"

namespace profilt {
namespace {

using json::Kind;
using Take = json::Outline::Take;

/// A profile has a string table, or else a version and threads.
class Probe {
 public:
  Summary run(Source& source) {
    read(source);
    if (table_ == StringTable::kAbsent && !(threads_ && (version() || meta()["version"].number()))) {
      throw WrongKindOfInput(
          "this JSON is not a profile; expected a recording of samply or the Firefox Profiler");
    }
    Summary summary;
    summary.gecko = !version() && table_ != StringTable::kNames;
    summary.version = summary.gecko ? -1 : static_cast<int>(std::clamp(version().value_or(0), 0.0, 1e9));
    summary.symbolicated = meta()[summary.gecko ? "presymbolicated" : "symbolicated"].json() == "true";
    summary.raw = summary.gecko ? !summary.symbolicated : meta()["symbolicated"].json() == "false";
    summary.start_time_ms = meta()["startTime"].number().value_or(0);
    if (meta()[kIntervalIsUnknown].json() != "true")
      summary.interval_ms = meta()["interval"].number().value_or(0);
    summary.counted = meta()[kCounted].string();
    summary.shown_unit = meta()[kShownUnit].string();
    summary.source_checksum = meta()[kSourceChecksum].number().value_or(0);
    summary.has_times = meta()[kTimesAreUnknown].json() != "true";
    return summary;
  }

  /// Whether it has top-level members, and none that a profile has.
  [[nodiscard]] bool saw_something_else() const { return saw_member_ && !saw_known_member_; }

 private:
  static bool is_meta(std::string_view pointer) { return is_one_of(pointer, {"/meta", "/profile/meta"}); }

  [[nodiscard]] json::Value meta() const { return top_level(outline_.root())["meta"]; }
  [[nodiscard]] std::optional<double> version() const {
    return meta()["preprocessedProfileVersion"].number();
  }

  // Little is read at first, since `meta` usually leads.
  void read(Source& source) {
    const Buffer buffer(1 << 16);
    for (std::size_t size = 4 << 10; !done_; size = std::min(2 * size, buffer.span().size())) {
      const std::size_t count = source.read(buffer.span().first(size));
      if (count == 0) return outline_.scanner().finish();
      outline_.scanner().feed({buffer.span().data(), count});
    }
  }

  Take choose(std::string_view pointer, Kind kind) {
    if (done_) return Take::kNothing;
    saw_member_ |= !pointer.empty();
    saw_known_member_ |=
        is_one_of(pointer, {"/meta", "/libs", "/threads", "/shared", "/pages", "/counters", "/profile"});
    if (is_meta(parent_of(pointer))) {
      const bool wanted = is_one_of(
          pointer.substr(pointer.rfind('/') + 1),
          {"preprocessedProfileVersion", "version", "symbolicated", "presymbolicated", "startTime",
           "interval", kIntervalIsUnknown, kTimesAreUnknown, kCounted, kShownUnit, kSourceChecksum});
      processed_ |= pointer.ends_with("/preprocessedProfileVersion") && kind == Kind::kOther;
      return wanted ? Take::kPlace : Take::kNothing;
    }
    if (table_ == StringTable::kAbsent) table_ = string_table_at(pointer, kind);
    threads_ |= (kind == Kind::kArray && within_process(pointer) == "/threads") ||
                (kind == Kind::kObject && pointer == "/shared");
    // Without a processed version, only a string table tells the oldest processed profiles from Gecko's.
    done_ = saw_meta_ && (table_ != StringTable::kAbsent || (processed_ && threads_));
    const bool meta = is_meta(pointer) && kind == Kind::kObject;
    saw_meta_ |= meta;
    const bool searching = table_ == StringTable::kAbsent && !done_;
    return meta || (searching && leads_to_string_table(pointer, kind)) ? Take::kChildren : Take::kNothing;
  }

  json::Outline outline_{[this](std::string_view pointer, Kind kind) { return choose(pointer, kind); }};
  bool done_ = false;
  bool saw_member_ = false;
  bool saw_known_member_ = false;
  bool saw_meta_ = false;
  bool processed_ = false;
  bool threads_ = false;
  StringTable table_ = StringTable::kAbsent;
};

/// JSON starts with ASCII, which UTF-16 pairs with a zero byte, after a byte-order mark or not.
bool is_utf16(std::string_view head) {
  return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") ||
         (head.size() >= 2 && (head[0] == '\0') != (head[1] == '\0') && head.find('{') < 2);
}

}  // namespace

ProfileFile::ProfileFile(Input& input) : input_(input) {
  const std::string head = input.head(kSlabsMagic.size());
  if (is_utf16(head)) throw BadInput("it is in UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
  if (head == kSlabsMagic && !input.gzipped() && S_ISREG(input.status().st_mode)) {
    slabs_.emplace(seekable(input), input.size());
  } else if (head == kSlabsMagic) {
    slabs_.emplace(*input.open(Input::Pass::kLast));
  }
  Probe probe;
  try {
    summary_ = probe.run(*(slabs_ ? slabs_->skeleton() : input.open()));
  } catch (const BadInput& fault) {
    // Such as a log of JSON lines, or settings with comments. Damaged gzip data can look like anything.
    if (input.gzipped() || !probe.saw_something_else()) throw;
    throw WrongKindOfInput(std::string("this is not a profile (") + fault.what() + ')');
  }
}

ProfileFile::ProfileFile(Input& input, std::string_view format, Spool json, std::string left_out)
    : input_(input),
      imported_from_(format),
      summary_(summarise(*json.whole())),
      text_(std::make_unique<Spool>(std::move(json))) {
  summary_.left_out = std::move(left_out);
}

SourcePtr ProfileFile::read_once() {
  if (!imported_from_.empty()) return text_->whole();
  return slabs_ ? slabs_->whole() : input_.open(Input::Pass::kLast);
}

Summary ProfileFile::summary() const {
  Summary summary = summary_;
  if (summary.needs_conversion()) summary.version = kConvertedVersion;
  summary.gecko = false;
  return summary;
}

const Seekable& ProfileFile::text() {
  if (!summary_.needs_conversion()) return stored_text();
  if (!converted_) {
    Spool printed;  // The offsets of JsonSlabs are not those of its text.
    if (slabs_) printed.append(*read_once());
    converted_ = convert_old_profile(slabs_ ? printed : stored_text(), summary_.gecko);
  }
  return converted_->json;
}

const Seekable& ProfileFile::stored_text() {
  if (slabs_) return *slabs_;
  if (!text_) text_ = seekable(input_);
  return *text_;
}

void check_editable(const Summary& summary) {
  if (summary.is_newer_than_known()) {
    throw BadInput(
        fmt::format("its format version {} is newer than the {} that profilt knows, so an edit could leave "
                    "indexes wrong; use a newer profilt",
                    summary.version, kNewestKnown));
  }
}

Summary summarise(Source& json) { return Probe().run(json); }

json::Value top_level(json::Value root) {
  return root["profile"].exists() && !root["threads"].exists() && !root["meta"].exists() ? root["profile"]
                                                                                         : root;
}

}  // namespace profilt
