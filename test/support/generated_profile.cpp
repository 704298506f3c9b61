#include "support/generated_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <string>

namespace profilt::test {
namespace {

using nlohmann::json;

int add_row(json& table, const json& row) {
  for (const auto& [column, value] : row.items()) table[column].push_back(value);
  table["length"] = table[row.begin().key()].size();
  return table["length"].get<int>() - 1;
}

json empty_table(std::initializer_list<const char*> columns) {
  json table{{"length", 0}};
  for (const char* column : columns) table[column] = json::array();
  return table;
}

/// Newer versions store 0 for "none", and clear a bit.
void flag(json& row, std::initializer_list<std::pair<const char*, int>> bits) {
  int flags = 0;
  for (const auto& [column, bit] : bits) {
    if (row[column].is_null() || row[column] == -1) {
      row[column] = 0;
    } else {
      flags |= bit;
    }
  }
  row["flags"] = flags;
}

class Generator {
 public:
  Generator(unsigned seed, int version) : dice_(seed), version_(version), start_(dice_.below(3) * 10) {}

  json run() {
    profile_ = {{"meta", meta()}, {"libs", json::array()}, {"pages", json::array()}};
    for (const std::string name : {"app", "libwork.so"}) {
      profile_["libs"].push_back({{"name", name},
                                  {"debugName", name},
                                  {"path", "/missing/" + name},
                                  {"debugPath", "/missing/" + name},
                                  {"breakpadId", std::string(33, name[0] == 'a' ? 'A' : 'B')}});
    }
    if (version_ >= 64) shared_["sourceLocationTable"] = empty_table({"source", "line", "column"});
    if (version_ >= 60) add_tables(shared_);
    const int count = 2 + dice_.below(4);
    for (int number = 0; number < count; ++number) add_thread(number);
    if (version_ >= 56) profile_["shared"] = shared_;
    if (dice_.one_in(2)) profile_["counters"] = json::array({counter(dice_.below(count))});
    if (dice_.one_in(2)) profile_["meta"]["initialVisibleThreads"] = {0, count - 1};
    if (dice_.one_in(2)) profile_["meta"]["initialSelectedThreads"] = json::array({dice_.below(count)});
    return profile_;
  }

 private:
  json meta() {
    json categories = json::parse(R"([{"name":"Other","color":"grey","subcategories":["Other"]},
      {"name":"User","color":"yellow","subcategories":["Other","Inner"]},
      {"name":"Kernel","color":"orange","subcategories":["Other","Disk"]}])");
    if (dice_.one_in(2)) std::swap(categories[1], categories[2]);
    const json fields = json::array({{{"key", "text"}, {"label", "Text"}, {"format", "unique-string"}}});
    const json schema{
        {"name", "Note"}, {"display", {"marker-table"}}, {version_ < 55 ? "data" : "fields", fields}};
    json meta{{"preprocessedProfileVersion", version_},
              {"version", 24},
              {"interval", 1},
              {"startTime", 1e12},
              {"product", "generated"},
              {"processType", 0},
              {"symbolicated", true},
              {"categories", categories},
              {"markerSchema", json::array({schema})}};
    if (dice_.one_in(4)) meta.update({{"profilingStartTime", start_ - 1}, {"profilingEndTime", start_ + 50}});
    return meta;
  }

  json maybe(const json& value) { return dice_.one_in(3) ? json() : value; }
  json any_row(const json& table) { return dice_.below(table["length"]); }
  json some_time() { return start_ + dice_.below(80) / 4.0; }

  int string(const std::string& text) {
    json& strings = (version_ < 56 ? thread_ : shared_)["stringArray"];
    if (dice_.one_in(9)) strings.push_back("unused");
    const auto found = std::find(strings.begin(), strings.end(), text);
    // Up to format 59, a repeated string would split a function in the viewer.
    if (found != strings.end() && ((version_ >= 56 && version_ < 60) || !dice_.one_in(4)))
      return static_cast<int>(found - strings.begin());
    strings.push_back(text);
    return static_cast<int>(strings.size()) - 1;
  }

  json source(const std::string& file) {
    if (version_ < 58) return string(file);
    json& known = sources_[file];
    if (!known.is_null()) return known;
    json row{{version_ < 61 ? "uuid" : "id", nullptr}, {"filename", string(file)}};
    if (version_ >= 61) row.update({{"startLine", 1}, {"startColumn", 1}, {"sourceMapURL", nullptr}});
    if (version_ >= 64) row["content"] = nullptr;
    return known = add_row(shared_["sources"], row);
  }

  json original_location() {
    if (!dice_.one_in(4)) return nullptr;
    return add_row(shared_["sourceLocationTable"],
                   {{"source", source("a.ts")}, {"line", 1 + dice_.below(3)}, {"column", 1}});
  }

  void add_func(json& tables, const std::string& name, int place) {
    json row{{"name", string(name)},
             {"resource", place % 3 - 1},
             {"lineNumber", nullptr},
             {"columnNumber", nullptr},
             {version_ < 58 ? "fileName" : "source",
              place % 2 == 0 ? source(fmt::format("s{}.c", place % 4)) : json()}};
    if (version_ >= 64) row["originalLocation"] = original_location();
    if (version_ < 75) row.update({{"isJS", false}, {"relevantForJS", false}});
    if (version_ >= 75)
      flag(row, {{"resource", 4},
                 {"source", 8},
                 {"lineNumber", 16},
                 {"columnNumber", 32},
                 {"originalLocation", 64}});
    add_row(tables["funcTable"], row);
  }

  void add_frame(json& tables) {
    const int func = any_row(tables["funcTable"]);
    const int lib = func % 3 - 1;
    const json category = maybe(1 + dice_.below(2));
    json row{{"func", func},
             {"address", lib < 0 ? -1 : 16 * func + dice_.below(2)},
             {"inlineDepth", func % 4 == 1 ? 1 : 0},
             {"nativeSymbol", lib < 0 ? json() : maybe(lib)},
             {"category", category},
             {"subcategory", category.is_null() ? json() : json(dice_.below(2))},
             {"line", maybe(1 + dice_.below(2))},
             {"column", nullptr},
             {"innerWindowID", 0},
             {"note", fmt::format("frame {}", dice_.below(2))}};
    if (version_ < 45) row["optimizations"] = nullptr;
    if (version_ < 54) row["implementation"] = dice_.one_in(9) ? json(string("jit")) : json();
    if (version_ >= 64) row["originalLocation"] = original_location();
    if (version_ >= 70) row["lib"] = lib;
    if (version_ >= 71) {
      row.erase("inlineDepth");
      if (category.is_null()) row["subcategory"] = 0;
      flag(row, {{"address", 2},
                 {"lib", 2},
                 {"category", 4},
                 {"nativeSymbol", 8},
                 {"line", 16},
                 {"column", 32},
                 {"originalLocation", 64}});
      if (func % 4 == 1) row["flags"] = row["flags"].get<int>() | 1;
    }
    add_row(tables["frameTable"], row);
  }

  void add_stack(json& tables, int number, bool noted) {
    const json& frames = tables["frameTable"];
    json& stacks = tables["stackTable"];
    const std::size_t frame = any_row(frames);
    const json parent = number == 0 || dice_.one_in(6) ? json() : json(dice_.below(number));
    json row{{"frame", frame}};
    if (noted) row["note"] = fmt::format("stack {}", dice_.below(2));
    version_ < 66 ? row["prefix"] = parent
                  : row["prefixOffset"] = parent.is_null() ? 0 : number - parent.get<int>();
    for (const char* column : {"category", "subcategory"}) {
      if (version_ >= 53) break;
      row[column] = !frames["category"][frame].is_null() ? frames[column][frame]
                    : parent.is_null()                   ? json(0)
                                                         : stacks[column][parent.get<std::size_t>()];
    }
    add_row(stacks, row);
  }

  void add_tables(json& tables) {
    for (int lib = 0; lib < 3; ++lib) {
      json resource{{"name", string(lib == 0 ? "app" : "libwork.so")}, {"host", nullptr}, {"type", 1}};
      if (version_ < 70) resource["lib"] = std::min(lib, 1);
      add_row(tables["resourceTable"], resource);
      json native{{"libIndex", std::min(lib, 1)}, {"address", 0}, {"name", string("_start")}};
      if (version_ >= 42) native["functionSize"] = 512;
      add_row(tables["nativeSymbols"], native);
    }
    int place = 0;
    for (const char* name : {"f0", "f1", "f2", "f3", "f4", "f5", "l_A_b", "lean_alloc", "lean_free"})
      add_func(tables, name, place++);
    for (int count = 8 + dice_.below(12); count > 0; --count) add_frame(tables);
    const int stacks = 10 + dice_.below(30);
    for (int number = 0; number < stacks; ++number) add_stack(tables, number, notes_on_stacks_);
  }

  json events(json table, const json& stacks, int count, const json& extra) {
    const bool deltas = version_ >= 50 && table.contains("threadCPUDelta") && dice_.one_in(2);
    const bool weighted = !extra.empty() || dice_.one_in(2);
    double time = 0;
    table[deltas ? "timeDeltas" : "time"] = json::array();
    table["weight"] = weighted ? json::array() : json();
    for (int number = 0; number < count; ++number) {
      const double step = (number == 0 ? start_ : 0) + dice_.below(8) / 4.0;
      json row{{"stack", dice_.one_in(12) ? json() : any_row(stacks)},
               {deltas ? "timeDeltas" : "time", deltas ? step : time + step}};
      time += step;
      if (weighted) row["weight"] = 1 + dice_.below(5);
      if (table.contains("threadCPUDelta")) row["threadCPUDelta"] = dice_.below(1000);
      if (!extra.empty()) row.update(extra);
      add_row(table, row);
    }
    return table;
  }

  void add_marker(const json& stacks) {
    json& markers = thread_["markers"];
    json data = dice_.among({nullptr, {{"type", "Note"}}, {{"type", "Plain"}, {"text", 0}}});
    if (data == json{{"type", "Note"}}) data["text"] = string(fmt::format("note {}", dice_.below(3)));
    if (!data.is_null() && dice_.one_in(2)) data["cause"] = {{"stack", any_row(stacks)}};
    const double start = some_time();
    const double end = start + dice_.below(12) / 4.0;
    const int phase = dice_.below(3);
    json row{{"name", string(dice_.among({"draw", "load"}))},
             {"category", dice_.below(3)},
             {"data", data},
             {"phase", phase},
             {"startTime", start},
             {"endTime", phase == 1 ? json(end) : maybe(0)}};
    add_row(markers, row);
    if (phase != 2) return;
    row.update({{"phase", 3}, {"startTime", maybe(0)}, {"endTime", end}});
    add_row(markers, row);
  }

  void add_thread(int number) {
    const int pid = 1 + number % 2;
    const bool main = number < 2;
    const bool idle = number > 0 && dice_.one_in(4);
    thread_ = {{"name", main ? "main" : fmt::format("worker {}", number)},
               {"tid", 100 + number},
               {"pid", version_ < 47 ? json(pid) : json(std::to_string(pid))},
               {"processName", "app"},
               {"processType", "default"},
               {"processStartupTime", 0},
               {"processShutdownTime", nullptr},
               {"registerTime", 0},
               {"unregisterTime", nullptr},
               {"pausedRanges", json::array()},
               {"markers", empty_table({"name", "category", "data", "phase", "startTime", "endTime"})}};
    if (version_ >= 46) thread_["isMainThread"] = main;
    if (version_ < 60) add_tables(thread_);
    const json stacks = (version_ < 60 ? thread_ : shared_)["stackTable"];
    thread_["samples"] =
        events(empty_table({"stack", "threadCPUDelta"}), stacks, idle ? 0 : 5 + dice_.below(20), {});
    thread_["samples"]["weightType"] = "samples";
    for (int count = idle ? 0 : dice_.below(8); count > 0; --count) add_marker(stacks);
    if (!idle && dice_.one_in(3)) {
      thread_["nativeAllocations"] = events({{"weightType", "bytes"}}, stacks, 1 + dice_.below(5),
                                            {{"memoryAddress", 4096}, {"threadId", 100 + number}});
    }
    profile_["threads"].push_back(thread_);
  }

  json counter(int thread) {
    json samples;
    for (int number = 0; number < 6; ++number)
      add_row(samples, {{"time", start_ + 4 * number}, {"count", dice_.below(100)}, {"number", 1}});
    json counter{{"name", "malloc"},
                 {"category", "Memory"},
                 {"description", "Allocated"},
                 {"mainThreadIndex", thread},
                 {"pid", profile_["threads"][static_cast<std::size_t>(thread)]["pid"]}};
    version_ < 48 ? counter["sampleGroups"] = json::array({{{"id", 0}, {"samples", samples}}})
                  : counter["samples"] = samples;
    if (version_ >= 63) {
      counter["display"] = {{"graphType", "line-accumulated"}, {"unit", "bytes"},  {"color", "orange"},
                            {"markerSchemaLocation", nullptr}, {"sortWeight", 20}, {"label", "Memory"},
                            {"tooltipRows", json::array()}};
    }
    return counter;
  }

  Dice dice_;
  int version_;
  int start_;
  bool notes_on_stacks_ = dice_.one_in(3);
  json profile_;
  json shared_;
  json thread_;
  json sources_;
};

}  // namespace

std::vector<unsigned> seeds(unsigned count) {
  const char* const wanted = std::getenv("PROFILT_SEEDS");
  std::vector<unsigned> all(wanted != nullptr ? std::stoul(wanted) : count);
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

json generate_profile(unsigned seed, int version) { return Generator(seed, version).run(); }

}  // namespace profilt::test
