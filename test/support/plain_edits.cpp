// Each option as its documentation words it, on whole lists of values.

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;
using TextTables = std::vector<std::string>;

template <typename Keeps>
void keep_if(json& list, Keeps keeps) {
  json kept = json::array();
  for (json& item : list) {
    if (keeps(item)) kept.push_back(item);
  }
  list = kept;
}

bool matches(const TextTables& expressions, const json& text) {
  return text.is_string() &&
         std::any_of(expressions.begin(), expressions.end(), [&](const std::string& expression) {
           return std::regex_search(text.get<std::string>(), std::regex(expression));
         });
}

bool is_listed(const TextTables& ids, const json& id) {
  return ids.empty() || std::count(ids.begin(), ids.end(), id.get<std::string>()) > 0;
}

bool frame_matches(const TextTables& expressions, const json& frame) {
  return matches(expressions, frame["name"]) || matches(expressions, frame["file"]) ||
         matches(expressions, frame["resource"]);
}

bool passes_through(const TextTables& expressions, const json& stack) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const json& frame) { return frame_matches(expressions, frame); });
}

void hide(json& stack, const SelectOptions& select) {
  if (!stack.empty()) {
    const json leaf = stack.back();
    keep_if(stack, [&](const json& frame) {
      const std::string name = frame["name"];
      return !(select.hide_runtime && name.starts_with("lean_")) &&
             !(select.hide_system && name.starts_with("core::"));
    });
    if (stack.empty()) stack.push_back(leaf);
  }
  keep_if(stack, [&](const json& frame) { return !frame_matches(select.hide, frame); });
}

struct Range {
  double from = -HUGE_VAL;
  double to = HUGE_VAL;
};

void edit_events(json& events, const SelectOptions& select, Range range) {
  keep_if(events, [&](json& event) {
    json& stack = event["stack"];
    if (event["time"] < range.from || event["time"] >= range.to || passes_through(select.ignore, stack))
      return false;
    if (!select.focus.empty() && !passes_through(select.focus, stack)) return false;
    const bool had_none = stack.empty();
    hide(stack, select);
    return had_none || !stack.empty();
  });
}

/// In a generated profile, the row that closes a marker follows the one that opens it.
void edit_markers(json& markers, const SelectOptions& select, const EditOptions& edit, Range range) {
  bool kept = false;
  keep_if(markers, [&](json& marker) {
    json& data = marker["data"];
    if (data.contains("cause")) hide(data["cause"]["stack"], select);
    if (marker["phase"] == 3) return kept;
    const double start = marker["startTime"];
    const double end = marker["phase"] == 0
                           ? start
                           : (&marker + (marker["phase"] == 2 ? 1 : 0))->at("endTime").get<double>();
    return kept = !edit.no_markers && start < range.to && end >= range.from &&
                  !matches(edit.drop_markers, marker["name"]) &&
                  !(data.is_object() && matches(edit.drop_markers, data["type"])) &&
                  (marker["phase"] == 0 || end - start >= edit.min_marker_ms);
  });
}

void cut_counter(json& samples, Range range) {
  keep_if(samples, [&](const json& sample) {
    return (&sample == &samples.back() || (&sample + 1)->at("time") >= range.from) &&
           (&sample == &samples.front() || (&sample - 1)->at("time") < range.to);
  });
}

/// Returns the tid that each thread ends up under.
std::map<json, json> merge_threads(json& threads) {
  std::map<json, json> tids;
  json merged = json::array();
  for (const json& thread : threads) {
    if (tids.contains(thread["tid"])) continue;
    json own = threads;
    keep_if(own, [&](const json& other) { return other["pid"] == thread["pid"]; });
    json all = own[0];
    for (const char* key : {"samples", "allocations", "markers"}) {
      all[key] = json::array();
      for (const json& other : own) all[key].insert(all[key].end(), other[key].begin(), other[key].end());
    }
    for (const char* key : {"samples", "allocations"})
      std::stable_sort(all[key].begin(), all[key].end(),
                       [](const json& a, const json& b) { return a["time"] < b["time"]; });
    for (const json& other : own) tids[other["tid"]] = all["tid"];
    merged.push_back(all);
  }
  threads = merged;
  return tids;
}

void follow_threads(json& profile, const std::map<json, json>& tids) {
  keep_if(profile["counters"], [&](json& counter) {
    const json& threads = profile["threads"];
    const auto first = std::find_if(threads.begin(), threads.end(),
                                    [&](const json& thread) { return thread["pid"] == counter["pid"]; });
    if (first == threads.end()) return false;
    counter["tid"] = tids.contains(counter["tid"]) ? tids.at(counter["tid"]) : first->at("tid");
    return true;
  });
  for (const char* key : {"visible", "selected"}) {
    json last;
    keep_if(profile[key],
            [&](json& tid) { return tids.contains(tid) && std::exchange(last, tid = tids.at(tid)) != tid; });
  }
}

}  // namespace

json plainly_edited(json profile, const SelectOptions& select, const EditOptions& edit) {
  Range range;
  if (const double zero = profile["zero"]; select.from_ms || select.to_ms)
    range = {zero + select.from_ms.value_or(0), zero + select.to_ms.value_or(HUGE_VAL)};
  if (range.from > profile["end"].get<double>()) return nullptr;
  std::size_t events = 0;
  keep_if(profile["threads"], [&](json& thread) {
    if (!is_listed(select.tids, thread["tid"]) || !is_listed(select.pids, thread["pid"])) return false;
    if (!select.threads.empty() && !matches(select.threads, thread["name"])) return false;
    edit_events(thread["samples"], select, range);
    edit_events(thread["allocations"], select, range);
    edit_markers(thread["markers"], select, edit, range);
    const std::size_t own = thread["samples"].size() + thread["allocations"].size();
    events +=
        own +
        (select.focus.size() + select.ignore.size() + select.hide.size() == 0 ? thread["markers"].size() : 0);
    return own + thread["markers"].size() > 0 ||
           (!profile["counters"].empty() && profile["counters"][0]["tid"] == thread["tid"]);
  });
  if (events == 0) return nullptr;
  for (json& counter : profile["counters"]) cut_counter(counter["samples"], range);
  std::map<json, json> tids;
  for (const json& thread : profile["threads"]) tids[thread["tid"]] = thread["tid"];
  follow_threads(profile, edit.merge_threads ? merge_threads(profile["threads"]) : tids);
  return profile;
}

}  // namespace profilt::test
