#include "support/unfolded_profile.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace profilt::test {
namespace {

using nlohmann::json;

std::string label(const json& id) { return id.is_string() ? id.get<std::string>() : id.dump(); }

json at(const json& list, const json& index) {
  return index.is_null() ? json() : list.at(index.get<std::size_t>());
}

/// One row of a table as an object, with null for every kind of "none". `bits` are those of `flags`.
json row_of(const json& table, const json& index, const std::map<std::string, int>& bits = {}) {
  json row;
  if (index.is_null()) return row;
  for (const auto& [column, values] : table.items()) {
    if (values.is_array() && !values.empty()) row[column] = at(values, index);
  }
  for (const auto& [column, bit] : bits) {
    if (row.contains("flags") ? (row["flags"].get<int>() & bit) == 0 : row[column] == -1)
      row[column] = nullptr;
  }
  return row;
}

json rows_of(const json& table) {
  json rows = json::array();
  double time = 0;
  for (int index = 0; index < table.value("length", 0); ++index) {
    json row = row_of(table, index);
    if (row.contains("timeDeltas")) row["time"] = time += row["timeDeltas"].get<double>();
    row.erase("timeDeltas");
    rows.push_back(row);
  }
  return rows;
}

class Unfolder {
 public:
  Unfolder(const json& profile, const json& thread) : profile_(profile), thread_(thread) {}

  [[nodiscard]] json run() const {
    json thread{{"name", thread_["name"]},
                {"pid", label(thread_["pid"])},
                {"tid", label(thread_["tid"])},
                {"main", thread_.value("isMainThread", false)},
                {"markers", rows_of(thread_["markers"])}};
    for (const auto& [key, name] : {std::pair("samples", "samples"), {"nativeAllocations", "allocations"}}) {
      for (json& event : thread[name] = rows_of(thread_.value(key, json::object()))) {
        event["stack"] = stack(event["stack"]);
        event.emplace("weight", 1);
      }
    }
    for (json& marker : thread["markers"]) unfold_marker(marker);
    return thread;
  }

 private:
  [[nodiscard]] const json& table(const char* key) const {
    return thread_.contains(key) ? thread_[key] : profile_["shared"].at(key);
  }
  [[nodiscard]] json text(const json& index) const { return at(table("stringArray"), index); }
  [[nodiscard]] json library(const json& index) const { return at(profile_["libs"], index)["name"]; }
  [[nodiscard]] json category(const json& index) const { return at(profile_["meta"]["categories"], index); }
  [[nodiscard]] json file(const json& source) const {
    return source.is_null() ? json() : text(row_of(table("sources"), source)["filename"]);
  }

  [[nodiscard]] json original(const json& index) const {
    if (index.is_null()) return nullptr;
    json location = row_of(table("sourceLocationTable"), index);
    return {file(location["source"]), location["line"]};
  }

  [[nodiscard]] json frame(const json& index) const {
    json frame = row_of(table("frameTable"), index,
                        {{"address", 2},
                         {"lib", 2},
                         {"category", 4},
                         {"nativeSymbol", 8},
                         {"line", 16},
                         {"originalLocation", 64}});
    json func =
        row_of(table("funcTable"), frame["func"], {{"resource", 4}, {"source", 8}, {"originalLocation", 64}});
    json resource = row_of(table("resourceTable"), func["resource"]);
    json native = row_of(table("nativeSymbols"), frame["nativeSymbol"]);
    json kind = category(frame["category"]);
    return {{"name", demangle(text(func["name"]).get<std::string>())},
            {"resource", text(resource["name"])},
            {"lib", library(table("frameTable").contains("lib") ? frame["lib"] : resource["lib"])},
            {"file", func.contains("fileName") ? text(func["fileName"]) : file(func["source"])},
            {"line", frame["line"]},
            {"address", frame["address"]},
            {"symbol", {text(native["name"]), library(native["libIndex"]), native["address"]}},
            {"category",
             kind.is_null() ? kind : json{kind["name"], at(kind["subcategories"], frame["subcategory"])}},
            {"original", {original(frame["originalLocation"]), original(func["originalLocation"])}},
            {"note", frame["note"]}};
  }

  [[nodiscard]] json stack(json index) const {
    json frames = json::array();
    while (!index.is_null()) {
      json row = row_of(table("stackTable"), index);
      frames.insert(frames.begin(), frame(row["frame"]));
      frames[0]["stack note"] = row["note"];
      index = !row.contains("prefixOffset") ? row["prefix"]
              : row["prefixOffset"] == 0    ? json()
                                            : json(index.get<int>() - row["prefixOffset"].get<int>());
    }
    return frames;
  }

  void unfold_marker(json& marker) const {
    marker["name"] = text(marker["name"]);
    marker["category"] = category(marker["category"])["name"];
    marker.emplace("threadId", thread_["tid"]);
    if (marker["phase"] == 0 || marker["phase"] == 2) marker.erase("endTime");
    if (marker["phase"] == 3) marker.erase("startTime");
    json& data = marker["data"];
    if (data.contains("cause")) data["cause"]["stack"] = stack(data["cause"]["stack"]);
    if (data.contains("type") && data["type"] == "Note") data["text"] = text(data["text"]);
  }

  const json& profile_;
  const json& thread_;
};

std::pair<double, double> timeline_of(const json& meta, const json& threads) {
  if (meta.contains("profilingStartTime")) return {meta["profilingStartTime"], meta["profilingEndTime"]};
  double zero = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const json& thread : threads) {
    for (const char* key : {"samples", "allocations"}) {
      for (const json& event : thread[key]) {
        zero = std::min(zero, event["time"].get<double>());
        last = std::max(last, event["time"].get<double>());
      }
    }
  }
  return {zero, last + meta.value("interval", 0.0)};
}

}  // namespace

json unfold(const json& profile) {
  json threads = json::array();
  for (const json& thread : profile["threads"]) threads.push_back(Unfolder(profile, thread).run());
  const auto [zero, end] = timeline_of(profile["meta"], threads);
  json unfolded{{"zero", zero}, {"end", end}, {"threads", threads}, {"counters", json::array()}};
  for (const json& counter : profile.value("counters", json::array())) {
    const json& owner = counter.contains("sampleGroups") ? counter["sampleGroups"][0] : counter;
    unfolded["counters"].push_back({{"tid", at(threads, counter["mainThreadIndex"])["tid"]},
                                    {"pid", label(counter["pid"])},
                                    {"samples", rows_of(owner["samples"])}});
  }
  for (const auto& [key, name] :
       {std::pair("initialVisibleThreads", "visible"), {"initialSelectedThreads", "selected"}}) {
    unfolded[name] = json::array();
    for (const json& index : profile["meta"].value(key, json::array()))
      unfolded[name].push_back(at(threads, index)["tid"]);
  }
  return unfolded;
}

}  // namespace profilt::test
