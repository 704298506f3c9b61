// `top` against a plain count of each sample's whole stack.

#include <fmt/format.h>

#include <map>
#include <set>

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// A name, a library and whatever else tells two groups apart.
using Label = std::tuple<json, json, json>;
using Path = std::vector<Label>;

json json_of(const Label& label, json more) {
  more.update({{"name", std::get<0>(label)}, {"lib", std::get<1>(label)}});
  return more;
}

Label label_of(const json& frame, const std::string& by) {
  const json& lib = frame["resource"];
  const json& file = frame["file"];
  if (by == "lib") return {lib.is_null() ? json("(no library)") : lib, lib, {}};
  if (by == "file" && !file.is_null()) return {file, {}, {}};
  if (by == "file")
    return {lib.is_null() ? "(no file)" : "(no file in " + lib.get<std::string>() + ")", lib, {}};
  if (by == "line" && !file.is_null() && !frame["line"].is_null())
    return {file.get<std::string>() + ":" + frame["line"].dump(), {}, {}};
  return {frame["name"], lib, by == "line" ? json() : file};
}

struct Counts {
  Counts(const json& profile, const std::string& by, const std::string& weight) {
    const json unfolded = unfold(profile);
    for (const json& thread : unfolded["threads"]) {
      for (const json& event : thread[weight == "allocations" ? "allocations" : "samples"]) {
        Path path;
        for (const json& frame : event["stack"]) path.push_back(label_of(frame, by));
        if (by != "function") path.erase(std::unique(path.begin(), path.end()), path.end());
        const json amount = event.value(weight == "cpu" ? "threadCPUDelta" : "weight", json());
        if (!path.empty()) add(path, amount.is_null() ? 1 : amount.get<double>());
      }
    }
  }

  void add(const Path& path, double weight) {
    if (weight == 0) return;
    whole += weight;
    self[path.back()] += weight;
    Path folded = path;
    folded.erase(std::unique(folded.begin(), folded.end()), folded.end());
    own_of_call[folded] += weight;
    for (auto end = folded.begin() + 1; end <= folded.end(); ++end)
      calls[Path(folded.begin(), end)] += weight;
    for (const Label& label : std::set(path.begin(), path.end())) total[label] += weight;
    std::set<std::pair<Label, Label>> seen;
    for (auto end = path.begin() + 1; end <= path.end(); ++end) {
      if (end != path.end() && end[-1] != end[0] && seen.emplace(end[-1], end[0]).second)
        edges[{end[-1], end[0]}] += weight;
    }
  }

  json with_edges(const Label& label) {
    std::multiset<json> callers;
    std::multiset<json> callees;
    for (const auto& [ends, weight] : edges) {
      if (ends.second == label) callers.insert(json_of(ends.first, {{"weight", weight}}));
      if (ends.first == label) callees.insert(json_of(ends.second, {{"weight", weight}}));
    }
    return json_of(
        label, {{"self", self[label]}, {"total", total[label]}, {"callers", callers}, {"callees", callees}});
  }

  double whole = 0;
  std::map<Label, double> self;
  std::map<Label, double> total;
  std::map<std::pair<Label, Label>, double> edges;
  std::map<Path, double> calls;
  std::map<Path, double> own_of_call;
};

std::multiset<json> rows_of(json top) {
  std::multiset<json> rows;
  for (json& row : top["functions"]) {
    row.erase("file");
    row.erase("line");
    row.erase("total_is_lower_bound");
    for (const char* list : {"callers", "callees"}) {
      if (!row.contains(list)) continue;
      for (json& edge : row[list]) edge.erase("weight_is_lower_bound");
      row[list] = std::multiset<json>(row[list].begin(), row[list].end());
    }
    rows.insert(row);
  }
  return rows;
}

void check_peek(const std::string& path, const Arguments& flags, Counts& counts) {
  std::multiset<json> all;
  std::multiset<json> matching;
  for (const auto& [label, total] : counts.total) {
    all.insert(json_of(label, {{"self", counts.self[label]}, {"total", total}}));
    if (std::get<0>(label).get<std::string>().find_first_of("12o") != std::string::npos)
      matching.insert(counts.with_edges(label));
  }
  const json top = top_of(path, flags + Arguments{"--sort", "total"});
  CHECK(top["total"] == counts.whole);
  CHECK(rows_of(top) == all);
  CHECK(std::is_sorted(top["functions"].begin(), top["functions"].end(),
                       [](const json& a, const json& b) { return a["total"] > b["total"]; }));
  CHECK(rows_of(top_of(path, flags + Arguments{"--peek", "[12o]"})) == matching);
}

void check_tree(const std::string& path, const Arguments& flags, Counts& counts, int percent) {
  using Calls = std::map<json, std::pair<double, double>>;
  Calls expected;
  for (const auto& [call, total] : counts.calls) {
    json names;
    for (const Label& label : call) names.push_back(json_of(label, json::object()));
    expected[names] = {counts.own_of_call[call], total};
  }
  const auto rows_above = [&](int share) {
    return top_of(path, flags + Arguments{"--tree", "--min-share", std::to_string(share)})["functions"];
  };
  Calls found;
  std::vector<json> names;
  json heavy = json::array();
  for (const json& row : rows_above(0)) {
    if (100 * row["total"].get<double>() >= percent * counts.whole) heavy.push_back(row);
    REQUIRE(row["depth"] <= names.size());
    names.resize(row["depth"]);
    names.push_back({{"name", row["name"]}, {"lib", row["lib"]}});
    const json call =
        std::vector<json>(names.begin() + (names[0]["name"] == "[cut off]" ? 1 : 0), names.end());
    if (call.empty()) continue;
    found[call].first += row["self"].get<double>();
    found[call].second += row["total"].get<double>();
  }
  CHECK(found == expected);
  CHECK(rows_above(percent) == heavy);
}

json with_cpu_in_cycles(json profile) {
  profile["meta"]["sampleUnits"] = {{"threadCPUDelta", "variable CPU cycles"}};
  return profile;
}

TEST_CASE("rows, edges and trees equal a plain count, with recursion and inlined calls") {
  const int version = GENERATE(49, 58, 70, 75);
  const TempDir dir;
  for (const unsigned seed : seeds(6)) {
    const json profile = with_cpu_in_cycles(generate_profile(seed, version));
    const std::string path = dir.write("in.json", profile.dump());
    const bool allocates = profile.dump().find("nativeAllocations") != std::string::npos;
    const std::string weight = seed % 3 == 1 ? "cpu" : seed % 3 == 2 && allocates ? "allocations" : "samples";
    for (const std::string by : {"function", "line", "file", "lib"}) {
      CAPTURE(version, seed, weight, by);
      Counts counts(profile, by, weight);
      check_peek(path, {"--by", by, "--weight", weight}, counts);
      check_tree(path, {"--by", by, "--weight", weight}, counts, seed % 2 == 0 ? 0 : 5);
    }
  }
}

TEST_CASE("each thread's row has its ids, samples, CPU time and span") {
  const TempDir dir;
  for (const unsigned seed : seeds(6)) {
    json profile = generate_profile(seed, seed % 2 == 0 ? 49 : 75);
    profile["meta"]["sampleUnits"] = {{"threadCPUDelta", "µs"}};
    const json unfolded = unfold(profile);
    std::multiset<json> expected;
    for (const json& thread : unfolded["threads"]) {
      double samples = 0;
      double cpu = 0;
      for (const json& sample : thread["samples"]) {
        if (sample["stack"].empty()) continue;
        samples += sample.value("weight", json()).is_null() ? 1 : sample["weight"].get<double>();
        cpu += sample["threadCPUDelta"].get<double>();
      }
      if (samples == 0) continue;
      const auto since_zero = [&](const json& sample) {
        return sample["time"].get<double>() - unfolded["zero"].get<double>();
      };
      expected.insert(json{{"name", thread["name"]},
                           {"lib", nullptr},
                           {"self", samples},
                           {"total", samples},
                           {"tid", thread["tid"]},
                           {"pid", thread["pid"]},
                           {"process", "app"},
                           {"samples", samples},
                           {"cpu_ms", cpu / 1000},
                           {"from_ms", since_zero(thread["samples"].front())},
                           {"to_ms", since_zero(thread["samples"].back())}});
    }
    CAPTURE(seed);
    CHECK(rows_of(top_of(dir.write("in.json", profile.dump()), {"--by", "thread"})) == expected);
  }
}

TEST_CASE("a limit keeps the heaviest calls of a tree, each under its caller") {
  const Outcome outcome =
      run_profilt({"top", "-", "--tree", "--limit", "4"}, "m;a;x 2\nm;b;y 5\nm;b;z 1\nn 1\n");
  CHECK_THAT(outcome.out,
             Has("88.9%  m\n") && Has("66.7%    b\n") && Has("55.6%      y\n") && Has("22.2%    a\n"));
  CHECK_THAT(outcome.out, Has("showing 4 calls"));
}

TEST_CASE("a filter that keeps nothing says so, and what there is") {
  const auto said = [](const Arguments& flags) {
    return run_profilt(Arguments{"top", testdata("demo-viewer-v75.json")} + flags).err;
  };
  CHECK_THAT(said({"--focus", "absent"}), Has("leaves no sample") && Has("hottest functions are mix, "));
  CHECK_THAT(said({"--thread", "absent"}), Has("leaves no sample") && Has("demo (tid"));
  CHECK_THAT(said({"--range", "9.."}), Has("leaves no sample") && Has("it lasts 0.717 s"));
  CHECK_THAT(said({"--peek", "absent"}), Has("--peek matches nothing") && Has("mix, "));
  CHECK_THAT(run_profilt({"folded", "-", "--ignore", "a"}, "a;b 1\n").err, Has("hottest functions are b, a"));
}

TEST_CASE("a profile of which a filter keeps nothing keeps its unit, and gains no duration") {
  for (const char* name : {"gprof/plain-b.txt", "cases/lean-trace.json", "cases/allocations-only.json",
                           "formats/go-cpu.pb.gz", "formats/go-heap.pb", "formats/speedscope.json"}) {
    const Arguments top{"top", testdata(name), "--json"};
    const json whole = json::parse(run_profilt(top).out);
    const bool has_times =
        !json::parse(run_profilt({"info", testdata(name), "--json"}).out)["duration_ms"].is_null();
    for (const char* filter : {"--focus", "--thread", "--during"}) {
      CAPTURE(name, filter);
      const Outcome nothing = run_profilt(top + Arguments{filter, "absent"});
      CHECK(json::parse(nothing.out)["unit"] == whole["unit"]);
      CHECK_THAT(nothing.err, Has(has_times ? "it lasts" : "it has no times") && !Has("tid ,"));
    }
  }
}

TEST_CASE("a function that only one side has can be focused on") {
  const Outcome outcome = run_profilt({"top", testdata("theorems/trace.json.gz"), "--base",
                                       testdata("cases/lean-trace.json"), "--focus", "omega", "--json"});
  REQUIRE(outcome.status == 0);
  CHECK(json::parse(outcome.out)["unit"] == "ms");
}

TEST_CASE("options of top that contradict each other are refused") {
  for (const Arguments& flags : std::vector<Arguments>{{"--tree", "--peek", "a"},
                                                       {"--tree", "--by", "thread"},
                                                       {"--peek", "a", "--base", "b"},
                                                       {"--peek", "("},
                                                       {"--min-share", "1"},
                                                       {"--fail-over", "5"},
                                                       {"--base", "b", "--fail-over", "-1"},
                                                       {"--base", "b", "--fail-over", "nan"},
                                                       {"--sort", "name"},
                                                       {"--weight", "wall"}}) {
    CAPTURE(flags);
    CHECK(run_profilt(Arguments{"top", "absent.json"} + flags).status == 2);
  }
}

}  // namespace
}  // namespace profilt::test
