#include "format/convert/convert.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "format/convert/conversion.h"
#include "format/profile_file.h"
#include "format/tables/damage.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using json::Kind;
using json::Value;

constexpr int kNewestGecko = 36;

json::Outline::Take choose(std::string_view pointer, Kind kind) {
  const bool enter =
      kind == Kind::kObject ||
      (kind == Kind::kArray &&
       is_one_of(within_process(pointer), {"/threads", "/processes", "/counters", "/counters/*/sample_groups",
                                           "/counters/*/sampleGroups"}));
  return enter ? json::Outline::Take::kChildren : json::Outline::Take::kPlace;
}

bool is_empty(Value value) {
  if (value["schema"].exists()) return is_empty(value["data"]);
  constexpr std::uint64_t kShort = 64;
  return !value.exists() ||
         (value.end() - value.begin() < kShort &&
          is_one_of(json::without_spacing(value.open())->read_all(), {"null", "[]", "{}"}));
}

class Converter {
 public:
  Converter(const Seekable& text, bool gecko)
      : whole_(outline(text)),
        root_(top_level(whole_)),
        conversion_{gecko,
                    root_["meta"][gecko ? "version" : "preprocessedProfileVersion"].number().value_or(0)} {
    if (!root_.is(Kind::kObject)) throw DamagedProfile("it is not an object");
    find_processes(root_, 0);
    Row threads = 0;
    const double start = root_["meta"]["startTime"].number().value_or(0);
    for (RecordedProcess& process : processes_) {
      process.first_thread = std::exchange(threads, threads + static_cast<Row>(process.threads.size()));
      process.offset_ms = process.object["meta"]["startTime"].number().value_or(start) - start;
      process.libraries = conversion_.add_libraries(process.object["libs"]);
      std::ranges::stable_sort(process.libraries, {}, &LoadedLibrary::start);
      for (const Value thread : process.threads) conversion_.add_libraries(thread["libs"]);
    }
  }

  Converted run() {
    const json::Changes meta = convert_meta(conversion_, processes_);
    json::Changes changes{{"meta", [&] { return json::changed(root_["meta"], meta); }},
                          {"libs", json::fixed_text(libraries())},
                          {"pages", json::fixed_text(convert_pages(processes_))},
                          {"counters", json::fixed_text(counters())},
                          {"threads", [this] { return threads(); }}};
    if (conversion_.gecko) gather_processes(changes);
    return {Spool(*json::changed(root_, changes)), omission()};
  }

 private:
  Value outline(const Seekable& text) {
    json::Outline& outline = outlines_.emplace_back(choose, &text);
    outline.scanner().scan(*text.whole());
    return outline.root();
  }

  void find_processes(Value object, int strings_around) {
    constexpr int kMostStringsAround = 8;
    if (object.is(Kind::kString)) {  // Up to Gecko 4, a child process is a string among the threads.
      if (strings_around == kMostStringsAround) throw DamagedProfile("its processes are nested too deeply");
      embedded_.emplace_back().append(object.string());
      return find_processes(outline(embedded_.back()), strings_around + 1);
    }
    if (object != root_ && is_empty(object)) return;
    if (!object.is(Kind::kObject)) throw DamagedProfile("a thread or a process is not an object");
    RecordedProcess& process = processes_.emplace_back(RecordedProcess{object});
    std::vector<Value> children = conversion_.gecko ? object["processes"].children() : std::vector<Value>();
    for (const Value thread : object["threads"].children())
      (thread.is(Kind::kObject) ? process.threads : children).push_back(thread);
    for (const Value child : children) find_processes(child, strings_around);
  }

  [[nodiscard]] std::string libraries() const {
    std::vector<std::string> list(conversion_.libraries.size());
    for (const auto& [library, row] : conversion_.libraries) list[row] = library;
    return array_text(list);
  }

  SourcePtr threads() {
    return json::array_of([this, process = processes_.begin(), next = Row{0}]() mutable {
      for (; process != processes_.end() && next == process->threads.size(); ++process) next = 0;
      return process != processes_.end() ? convert_thread(conversion_, *process, next++) : nullptr;
    });
  }

  /// A counter, or the profiler's overhead. Gecko's do not say which process they belong to.
  std::optional<std::string> track(const RecordedProcess& process, Value object, Value samples,
                                   double ms_per_unit) {
    RowReader rows(samples, conversion_.left_out);
    ColumnWriter table = copy_rows(rows, rows.keys(), [&](std::string_view key) {
      return key == "time" ? Cell(shifted(rows.number(key) * ms_per_unit, process.offset_ms)) : rows[key];
    });
    if (conversion_.gecko && table.size() == 0) return std::nullopt;
    json::Changes changes{
        {"samples", std::move(table).print()}, {"sample_groups", nullptr}, {"sampleGroups", nullptr}};
    if (!conversion_.gecko) {
      changes["pid"] = json::fixed_text(json::quoted(object["pid"].label()));
    } else if (process.threads.empty()) {
      conversion_.left_out.insert("the counters of a process without threads");
      return std::nullopt;
    } else {
      auto main =
          std::ranges::find(process.threads, "GeckoMain", [](Value each) { return each["name"].string(); });
      if (main == process.threads.end()) main = process.threads.begin();
      const Row number = process.first_thread + static_cast<Row>(main - process.threads.begin());
      changes["pid"] = json::fixed_text(pid_of(*main, number));
      changes["mainThreadIndex"] = json::fixed_text(std::to_string(number));
    }
    return json::changed(object, changes)->read_all();
  }

  std::string counters() {
    std::vector<std::string> list;
    for (const RecordedProcess& process : processes_) {
      for (const Value counter : process.object["counters"].children()) {
        Value owner = counter[conversion_.gecko ? "sample_groups" : "sampleGroups"];
        if (owner.is(Kind::kArray)) {
          const std::vector<Value> groups = owner.children();
          if (groups.size() > 1) conversion_.left_out.insert("a counter's further sample groups");
          owner = groups.empty() ? Value() : groups.front();
        }
        if (auto json = track(process, counter, (owner.exists() ? owner : counter)["samples"], 1))
          list.push_back(std::move(*json));
      }
    }
    return array_text(list);
  }

  /// What else Gecko keeps for each process goes to the top level, or into its threads.
  void gather_processes(json::Changes& changes) {
    constexpr double kMsPerMicrosecond = 1e-3;
    std::vector<std::string> overheads;
    Members log;
    for (const RecordedProcess& process : processes_) {
      const Value overhead = process.object["profilerOverhead"];
      if (auto json = track(process, overhead, overhead["samples"], kMsPerMicrosecond))
        overheads.push_back(std::move(*json));
      for (const Members entries(process.object["profilingLog"].json());
           const auto& [pid, entry] : entries.all())
        log.set(pid, entry);
      for (const Value member : process.object.children()) {
        const bool is_carried =
            is_one_of(member.key(), {"meta", "libs", "threads", "processes", "pages", "counters",
                                     "pausedRanges", "profilerOverhead", "profilingLog"});
        const bool stays =
            process.object == root_ && !is_one_of(member.key(), {"sources", "jsTracerDictionary"});
        if (!is_carried && !stays && !is_empty(member))
          conversion_.left_out.emplace(member.key() == "sources" ? "the ids and source maps of scripts"
                                                                 : member.key());
      }
    }
    changes["profilerOverhead"] = json::fixed_text(array_text(overheads));
    if (!log.all().empty()) changes["profilingLog"] = json::fixed_text(log.json());
    for (const char* key : {"processes", "pausedRanges", "sources", "jsTracerDictionary"})
      changes[key] = nullptr;
  }

  std::string omission() {
    LeftOut& left_out = conversion_.left_out;
    if (whole_ != root_ && whole_.children().size() > 1)
      left_out.insert("what DevTools keeps beside the profile");
    if (conversion_.gecko && conversion_.version > kNewestGecko)
      left_out.insert(fmt::format("whatever is new since Gecko's version {}", kNewestGecko));
    if (conversion_.gecko && root_["meta"]["visualMetrics"].exists())
      left_out.insert("the markers that the viewer derives from meta.visualMetrics");
    return left_out.empty() ? ""
                            : fmt::format("converting its format left out: {}", fmt::join(left_out, ", "));
  }

  std::deque<Spool> embedded_;
  std::deque<json::Outline> outlines_;
  Value whole_;
  Value root_;
  Conversion conversion_;
  std::vector<RecordedProcess> processes_;
};

}  // namespace

Converted convert_old_profile(const Seekable& text, bool gecko) { return Converter(text, gecko).run(); }

}  // namespace profilt
