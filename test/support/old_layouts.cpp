#include "support/old_layouts.h"

#include <string>
#include <vector>

namespace profilt::test {
namespace {

using nlohmann::json;

constexpr double kChildStart = 3;

json by_rows(const json& table, const std::vector<std::string>& keys, double start = 0) {
  json schema = json::object();
  json data = json::array();
  for (const std::string& key : keys) schema.emplace(key, schema.size());
  for (std::size_t row = 0; row < table.at("length"); ++row) {
    json cells = json::array();
    for (const std::string& key : keys) {
      const json cell = table.at(key).is_null() ? json() : table.at(key).at(row);
      cells.push_back(key.ends_with("ime") && cell.is_number() ? json(cell.get<double>() - start) : cell);
    }
    while (!cells.empty() && cells.back().is_null()) cells.erase(cells.size() - 1);
    data.push_back(cells);
  }
  return {{"schema", schema}, {"data", data}};
}

json backtrace(const json& stack) {
  return {{"samples", by_rows({{"length", 1}, {"stack", json::array({stack})}}, {"stack"})}};
}

void spell_locations(json& thread) {
  json& strings = thread["stringArray"];
  const json& funcs = thread["funcTable"];
  for (const std::size_t func : thread["frameTable"]["func"]) {
    std::string location = strings[funcs["name"][func].get<std::size_t>()];
    if (const json resource = funcs["resource"][func]; resource != -1) {
      const std::size_t name = thread["resourceTable"]["name"][resource.get<std::size_t>()];
      location += " (in " + strings[name].get<std::string>() + ") + " + std::to_string(strings.size());
    }
    thread["frameTable"]["location"].push_back(strings.size());
    strings.push_back(location);
  }
}

json gecko_thread(json thread, double start) {
  spell_locations(thread);
  for (json& payload : thread["markers"]["data"]) {
    if (!payload.contains("cause")) continue;
    payload["stack"] = backtrace(payload["cause"]["stack"]);
    payload.erase("cause");
  }
  json markers =
      by_rows(thread["markers"], {"name", "startTime", "endTime", "phase", "category", "data"}, start);
  const json allocations = thread.value("nativeAllocations", json{{"length", 0}});
  for (std::size_t row = 0; row < allocations["length"]; ++row) {
    const json payload{{"type", "Native allocation"},
                       {"size", allocations["weight"][row]},
                       {"stack", backtrace(allocations["stack"][row])}};
    markers["data"].push_back({0, allocations["time"][row].get<double>() - start, nullptr, 0, 0, payload});
  }
  return {{"name", thread["name"]},
          {"pid", thread["pid"]},
          {"tid", thread["tid"]},
          {"processName", thread["processName"]},
          {"stringTable", thread["stringArray"]},
          {"markers", markers},
          {"samples", by_rows(thread["samples"], {"time", "stack", "threadCPUDelta", "weight"}, start)},
          {"stackTable", by_rows(thread["stackTable"], {"frame", "prefix"})},
          {"frameTable", by_rows(thread["frameTable"], {"location", "line", "category", "subcategory"})}};
}

}  // namespace

json as_gecko(json profile) {
  json meta = profile["meta"];
  for (const char* key :
       {"preprocessedProfileVersion", "symbolicated", "initialVisibleThreads", "initialSelectedThreads"})
    meta.erase(key);
  meta["presymbolicated"] = true;
  json parent{{"meta", meta}, {"libs", json::array()}};
  json child = parent;
  child["meta"]["startTime"] = meta["startTime"].get<double>() + kChildStart;
  for (const json& thread : profile["threads"]) {
    const bool in_child = thread["pid"] == 2;
    (in_child ? child : parent)["threads"].push_back(gecko_thread(thread, in_child ? kChildStart : 0));
  }
  parent["processes"] = json::array({child});
  return parent;
}

json as_version_40(json profile) {
  profile["meta"]["preprocessedProfileVersion"] = 40;
  for (json& thread : profile["threads"]) thread["libs"] = profile["libs"];
  profile.erase("libs");
  return profile;
}

}  // namespace profilt::test
