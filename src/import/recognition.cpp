#include "import/recognition.h"

#include <algorithm>
#include <filesystem>

#include "format/pointers.h"
#include "format/slabs/slabs.h"
#include "import/importers.h"
#include "import/perf_header.h"
#include "json/scanner.h"
#include "json/spelling.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

using namespace std::string_view_literals;

/// What shows a format, and either its name or why it is not read.
struct Sign {
  std::string_view mark;
  std::string_view format;
  std::string_view refusal = {};
};

constexpr std::string_view kGmon = "gprof's raw data; give the output of `gprof -b PROGRAM gmon.out` instead";
constexpr std::string_view kOldPprof =
    "in one of pprof's older formats; convert it with `pprof -proto PROGRAM FILE`";
constexpr std::string_view kCallgrind =
    "in callgrind's format, which holds no whole stacks; open it in KCachegrind, or with callgrind_annotate";

constexpr Sign kFirstBytes[] = {
    {"PK\3\4", "", "a zip archive; unzip it, and give the files or their directory"},
    {"\x28\xb5\x2f\xfd", "", "compressed with zstd; pipe it through `zstd -dc`"},
    {"\3757zXZ", "", "compressed with xz; pipe it through `xz -dc`"},
    {"BZh91AY&SY", "", "compressed with bzip2; pipe it through `bzip2 -dc`"},
    {"\x1f\x8b", "", "gzipped twice; pipe it through `gzip -dc`"},
    {"FLR\0"sv, "", "a JFR recording; make folded stacks of it with async-profiler's `jfrconv -o collapsed`"},
    {"Nettrace", "", "a .NET trace; convert it with `dotnet-trace convert --format speedscope`"},
    {"SIMPLEPERF", "", "simpleperf's report; convert its perf.data with gecko_profile_generator.py"},
    {"gmon\1\0"sv, "", kGmon},
    {"gmon\0"sv, "", kGmon},
    {"\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0"sv, "", kOldPprof},
    {"heap profile: ", "", kOldPprof},
    {"# callgrind format", "", kCallgrind},
    {"desc: ", "", "the output of cachegrind or massif; read it with cg_annotate or ms_print"},
};

/// JSON's, by the pointer of a value. The first that the file has decides.
constexpr Sign kPointers[] = {
    {"/meta", ""},
    {"/libs", ""},
    {"/threads", ""},
    {"/shared/stringArray", ""},
    {"/shared/stackTable", ""},
    {"/profile/meta", ""},
    {"/traceEvents", "chrome"},
    {"/*/ph", "chrome"},
    {"/nodes/*/callFrame", "cpuprofile"},
    {"/profile/nodes/*/callFrame", "cpuprofile"},
    {"/head/functionName", "cpuprofile"},
    {"/shared/frames", "speedscope"},
    {"/profiles/*/startValue", "speedscope"},
    {"/head/callFrame", "", "V8's heap profile; open it in speedscope or Chrome's DevTools"},
    {"/snapshot/meta", "", "V8's heap snapshot; open it in Chrome's DevTools"},
};

[[noreturn]] void refuse(std::string_view what) { throw WrongKindOfInput("this is " + std::string(what)); }

class PointerSearch final : public json::Visitor {
 public:
  /// Null if the JSON has none, or is damaged before the first. Reads no further than it must.
  const Sign* run(Source& source) {
    const Buffer buffer(4 << 10);
    json::Scanner scanner(*this);
    try {
      for (std::string_view piece; found_ == nullptr && !(piece = source.fill(buffer.span())).empty();)
        scanner.feed(piece);
    } catch (const BadInput&) {
      return found_;  // Whoever reads it reports the damage.
    }
    return found_;
  }

 private:
  bool begin(std::string_view pointer, json::Kind /*kind*/, std::uint64_t /*offset*/) override {
    bool leads_to_one = false;
    for (const Sign& sign : kPointers) {
      if (found_ == nullptr && sign.mark == pointer) found_ = &sign;
      leads_to_one |= sign.mark.starts_with(pointer);
    }
    return found_ == nullptr && leads_to_one;
  }

  const Sign* found_ = nullptr;
};

/// A frame may start with a brace too, as PHP's "{main}" does.
bool starts_as_json(std::string_view head) {
  head = json::without_byte_order_mark(head);
  const std::size_t open = head.find_first_not_of("[ \t\r\n");
  if (open == std::string_view::npos || head[open] != '{') return false;
  const std::size_t next = head.find_first_not_of(" \t\r\n", open + 1);
  return next == std::string_view::npos || head[next] == '"' || head[next] == '}';
}

void refuse_if_known(std::string_view head) {
  constexpr std::size_t kTarMarkAt = 257;
  constexpr std::size_t kCallgrindHeader = 4 << 10;
  for (const Sign& sign : kFirstBytes) {
    if (head.starts_with(sign.mark)) refuse(sign.refusal);
  }
  if (head.size() > kTarMarkAt && head[kTarMarkAt - 1] == '\0' &&
      head.substr(kTarMarkAt).starts_with("ustar"))
    refuse("a tar archive; unpack it, and give the files or their directory");
  // Its first line is optional, and most of the others would pass for folded stacks.
  const std::vector<std::string_view> lines = split_lines(head.substr(0, kCallgrindHeader));
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(lines, [&](std::string_view line) { return line.starts_with(start); });
  };
  if (has("events: ") && has("fn=")) refuse(kCallgrind);
}

}  // namespace

std::string_view foreign_format_of(Input& input, Evidence evidence) {
  // Most inputs say at once what they are, and a batch of small ones would feel the longer look.
  const std::string start = input.head(kSlabsMagic.size());
  if (start == kSlabsMagic || start.starts_with(R"({"meta")")) return "";
  if (starts_as_json(input.head(1 << 10))) {
    const Sign* const sign = PointerSearch().run(*input.open());
    if (sign != nullptr && !sign->refusal.empty()) refuse(sign->refusal);
    return sign != nullptr ? sign->format : "";
  }

  // With room for a title, or for the program's own output, above gprof's table.
  const std::string head = input.head(256 << 10);
  refuse_if_known(head);
  const std::string name = std::filesystem::path(input.path()).filename();
  const auto suffices = [&](std::initializer_list<std::string_view> parts) {
    return evidence == Evidence::kAny || std::ranges::any_of(parts, [&](std::string_view part) {
             return name.find(part) != std::string::npos;
           });
  };
  if (is_perf_data(head)) return "perf-data";
  if (is_llvmprof(head) && suffices({"llvmprof", ".out"})) return "llvmprof";
  if (is_pprof(head)) return "pprof";
  if (is_gprof(head)) return "gprof";
  if (is_surely_perf_script(head)) return "perf-script";
  if (suffices({"folded", "collapsed"}) ? is_folded(head) : is_surely_folded(head)) return "folded";
  return suffices({"perf"}) && is_perf_script(head) ? "perf-script" : "";
}

}  // namespace profilt
