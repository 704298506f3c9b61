#include "format/profile_file.h"

#include "format/pointers.h"
#include "json/extract.h"

namespace profilt {
namespace {

using json::Kind;
using json::Take;

/// A profile has a string table, or else a version and threads.
class Probe {
 public:
  Summary run(Source& source) {
    json::extract(source,
                  {[this](std::string_view path, Kind kind) { return choose(path, kind); },
                   [this](std::string_view path, const json::Node& node) { return finished(path, node); }});
    if (!is_profile()) {
      throw WrongKindOfInput(
          "this JSON is not a profile; expected a recording of samply or the Firefox Profiler");
    }
    Summary summary;
    const auto version = meta_["preprocessedProfileVersion"].number();
    summary.gecko = !version && table_ != StringTable::kNames;
    summary.version = version.value_or(0);
    summary.symbolicated = meta_[summary.gecko ? "presymbolicated" : "symbolicated"].text == "true";
    summary.raw = summary.gecko ? !summary.symbolicated : meta_["symbolicated"].text == "false";
    summary.start_time_ms = meta_["startTime"].number().value_or(0);
    summary.interval_ms = meta_["interval"].number().value_or(0);
    return summary;
  }

  /// Whether it has top-level members, and none that a profile has.
  [[nodiscard]] bool saw_something_else() const { return saw_member_ && !saw_known_member_; }

 private:
  static bool is_meta(std::string_view path) { return is_one_of(path, {"/meta", "/profile/meta"}); }

  [[nodiscard]] bool is_profile() const {
    return table_ != StringTable::kNone || (threads_ && (processed_ || meta_["version"].number()));
  }

  Take choose(std::string_view path, Kind kind) {
    saw_member_ |= !path.empty();
    saw_known_member_ |=
        is_one_of(path, {"/meta", "/libs", "/threads", "/shared", "/pages", "/counters", "/profile"});
    if (table_ == StringTable::kNone) table_ = string_table_at(path, kind);
    threads_ |= (kind == Kind::kArray && within_process(path) == "/threads") ||
                (kind == Kind::kObject && path == "/shared");
    // Without a processed version, only a string table tells the oldest processed profiles from Gecko's.
    if (meta_.exists() && (table_ != StringTable::kNone || (processed_ && threads_))) return Take::kStop;
    if (is_meta(parent_of(path))) {
      return is_one_of(path.substr(path.rfind('/') + 1),
                       {"preprocessedProfileVersion", "version", "symbolicated", "presymbolicated",
                        "startTime", "interval"})
                 ? Take::kScalar
                 : Take::kNothing;
    }
    const bool wanted = (is_meta(path) && kind == Kind::kObject) || leads_to_string_table(path, kind);
    return wanted ? Take::kChildren : Take::kNothing;
  }

  bool finished(std::string_view path, const json::Node& node) {
    if (is_meta(path)) {
      meta_ = node;
      processed_ = meta_["preprocessedProfileVersion"].number().has_value();
    }
    return is_meta(parent_of(path));
  }

  json::Node meta_;
  bool saw_member_ = false;
  bool saw_known_member_ = false;
  bool processed_ = false;
  bool threads_ = false;
  StringTable table_ = StringTable::kNone;
};

/// JSON starts with ASCII, which UTF-16 pairs with a zero byte, after a byte-order mark or not.
bool is_utf16(std::string_view head) {
  return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") ||
         (head.size() >= 2 && (head[0] == '\0') != (head[1] == '\0') && head.find('{') < 2);
}

}  // namespace

ProfileFile::ProfileFile(Input& input) : input_(input) {
  const std::string head = input.head(SlabFile::kMagic.size());
  if (is_utf16(head)) throw BadInput("it is in UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
  if (head == "PERFILE2")
    throw BadInput("it is perf's own format; convert it with 'samply import --save-only'");
  if (head == SlabFile::kMagic) slabs_.emplace(*input.open(Input::Pass::kLast));
  Probe probe;
  try {
    summary_ = probe.run(*(slabs_ ? slabs_->json(SlabFile::Numbers::kOmitted) : input.open()));
  } catch (const BadInput& fault) {
    // Such as a log of JSON lines, or settings with comments. Damaged gzip data can look like anything.
    if (input.gzipped() || !probe.saw_something_else()) throw;
    throw WrongKindOfInput(std::string("this is not a profile (") + fault.what() + ')');
  }
}

SourcePtr ProfileFile::json(Input::Pass pass) {
  return slabs_ ? slabs_->json(SlabFile::Numbers::kPrinted) : input_.open(pass);
}

}  // namespace profilt
