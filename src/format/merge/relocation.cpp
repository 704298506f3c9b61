#include "format/merge/relocation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "demangle/characters.h"
#include "format/pointers.h"
#include "format/tables/events.h"
#include "json/spelling.h"

namespace profilt {
namespace {

enum class Meaning { kOther, kTime, kPid, kTid, kWindow, kType };

class Mover {
 public:
  Mover(const Document& document, Relocation relocation) : to_(std::move(relocation)) {
    for (const auto& [type, field] : marker_fields(document.meta())) {
      const std::string format = field["format"].string();
      if (!is_one_of(format, {"time", "pid", "tid"})) continue;
      fields_[{type, field["key"].string()}] = format == "time"  ? Meaning::kTime
                                               : format == "pid" ? Meaning::kPid
                                                                 : Meaning::kTid;
    }
  }

  /// The JSON that replaces `cell`.
  [[nodiscard]] std::string moved(std::string_view cell, Meaning meaning) const {
    const double number = json::to_number(cell);
    const std::string text = cell.starts_with('"') ? json::unquote_lossy(cell) : std::string(cell);
    if (meaning == Meaning::kTime && std::isfinite(number) && to_.zero != 0)
      return json::number_text(rounded_time(number - to_.zero));
    if (meaning == Meaning::kWindow && std::isfinite(number))
      return json::number_text(lookup(to_.renamed.windows, number));
    const std::string id = meaning == Meaning::kPid    ? lookup(to_.pids, text)
                           : meaning == Meaning::kTid  ? lookup(to_.tids, text)
                           : meaning == Meaning::kType ? lookup(to_.renamed.types, text)
                                                       : text;
    if (id == text) return std::string(cell);
    return std::isfinite(number) && consists_of(id, is_digit) ? id : json::quoted(id);
  }

  void move_payload(std::string& payload) const {
    const std::vector<json::Child> members = json::split(payload);
    if (members.empty() || !payload.starts_with('{')) return;
    const std::string type(type_of(members));
    std::string out;
    for (const json::Child& member : members) {
      const std::string key = json::unquote_lossy(member.key);
      std::string value = moved(member.value, meaning_of(type, key));
      if (key == "cause") move_payload(value);
      out += fmt::format("{}{}:{}", out.empty() ? '{' : ',', member.key, value);
    }
    payload = out + '}';
  }

  [[nodiscard]] std::string moved_spans(const std::string& list) const {
    std::vector<std::string> texts;
    for (const json::Child& span : json::split(list)) move_payload(texts.emplace_back(span.value));
    return fmt::format("[{}]", fmt::join(texts, ","));
  }

  void move_members(json::Value object, json::Changes& changes, Meaning meaning,
                    std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      if (object[key].exists()) changes[key] = json::fixed_text(moved(object[key].json(), meaning));
    }
  }

  void move_times(Table& events) const {
    if (events.size() == 0 || to_.zero == 0) return;
    std::vector<double> times = times_of(events);
    for (double& time : times) time = rounded_time(time - to_.zero);
    set_times(events, times);
  }

  void move_thread_ids(Table& events) const {
    if (to_.tids.empty()) return;
    change_thread_ids(
        events, [this](double id) { return json::to_number(moved(json::number_text(id), Meaning::kTid)); });
  }

  template <typename Map, typename Key>
  static Key lookup(const Map& map, const Key& key) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : key;
  }

 private:
  /// A cause has no type.
  [[nodiscard]] Meaning meaning_of(const std::string& type, const std::string& key) const {
    if (const auto field = fields_.find({type, key}); field != fields_.end()) return field->second;
    if (is_one_of(key, {"startTime", "endTime"}) || (type.empty() && key == "time")) return Meaning::kTime;
    if (type == "Network" &&
        is_one_of(key, {"domainLookupStart", "domainLookupEnd", "connectStart", "connectEnd", "tcpConnectEnd",
                        "secureConnectionStart", "requestStart", "responseStart", "responseEnd"})) {
      return Meaning::kTime;
    }
    if (key == "threadId" || (type.empty() && key == "tid")) return Meaning::kTid;
    return key == "otherPid"        ? Meaning::kPid
           : key == "innerWindowID" ? Meaning::kWindow
           : key == "type"          ? Meaning::kType
                                    : Meaning::kOther;
  }

  Relocation to_;
  std::map<std::pair<std::string, std::string>, Meaning> fields_;
};

void move_thread(Thread& thread, const std::shared_ptr<const Mover>& mover, const Relocation& to) {
  thread.pid = Mover::lookup(to.pids, thread.pid);
  mover->move_members(thread.object, thread.changes, Meaning::kPid, {"pid"});
  mover->move_members(thread.object, thread.changes, Meaning::kTid, {"tid"});
  mover->move_members(thread.object, thread.changes, Meaning::kTime,
                      {"registerTime", "unregisterTime", "processStartupTime", "processShutdownTime"});
  for (Table* events : thread.events()) {
    mover->move_times(*events);
    mover->move_thread_ids(*events);
  }
  if (thread.js_tracer.size() > 0) {
    for (double& microseconds : thread.js_tracer.edit_numbers(column::kTimestamps))
      microseconds -= 1000 * to.zero;
  }
  if (thread.object["pausedRanges"].is(json::Kind::kArray))
    thread.changes["pausedRanges"] =
        json::fixed_text(mover->moved_spans(thread.object["pausedRanges"].json()));
  for (const double window : std::exchange(thread.windows, {}))
    thread.windows.insert(Mover::lookup(to.renamed.windows, window));
  thread.list_windows();

  thread.markers.edit(column::kData, [mover](std::string& payload) { mover->move_payload(payload); });
  for (const auto& [column, meaning] :
       {std::pair("startTime", Meaning::kTime), {"endTime", Meaning::kTime}, {"threadId", Meaning::kTid}}) {
    thread.markers.edit(column, [mover, as = meaning](std::string& cell) { cell = mover->moved(cell, as); });
  }
}

}  // namespace

std::map<std::string, std::string> IdRegistry::claim(const std::set<std::string>& ids) {
  // A process keeps its number across an `exec`: 12 and 12.1 move together.
  const auto stem_of = [](const std::string& id) {
    const std::string number = id.substr(0, id.find('.'));
    return consists_of(number, is_digit) ? number : id;
  };
  std::map<std::string, std::string> stems;
  for (const std::string& id : ids) stems[stem_of(id)] = stem_of(id);
  std::erase_if(stems, [&](const auto& stem) { return taken_.try_emplace(stem.first, 0).second; });
  for (auto& [stem, fresh] : stems) {
    while (!taken_.try_emplace(fresh, 0).second) {
      const int use = ++taken_[stem];
      fresh =
          consists_of(stem, is_digit) ? fmt::format("{}{:0>7}", use, stem) : fmt::format("{}.{}", stem, use);
    }
  }
  std::map<std::string, std::string> renamed;
  for (const std::string& id : ids) {
    if (const auto stem = stems.find(stem_of(id)); stem != stems.end())
      renamed[id] = stem->second + id.substr(stem->first.size());
  }
  return renamed;
}

void relocate(const Document& document, const Relocation& relocation, StackTables& tables, Plan& plan) {
  const auto mover = std::make_shared<const Mover>(document, relocation);
  for (Thread& thread : tables.threads) move_thread(thread, mover, relocation);
  if (!relocation.renamed.windows.empty()) {
    for (double& window : tables.frames.edit_numbers(column::kInnerWindowId)) {
      if (!std::isnan(window)) window = Mover::lookup(relocation.renamed.windows, window);
    }
  }
  for (auto& [key, tracks] : plan.tracks) {
    for (Track& track : tracks) {
      track.pid = Mover::lookup(relocation.pids, track.pid);
      mover->move_members(track.object, track.changes, Meaning::kPid, {"pid"});
      for (Table& samples : track.samples) mover->move_times(samples);
    }
  }
}

}  // namespace profilt
