#include <filesystem>
#include <map>
#include <set>

#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/raw_layouts.h"
#include "support/real_viewer.h"
#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

struct Merged {
  explicit Merged(const std::vector<json>& profiles, const Arguments& flags = {}) {
    for (const json& profile : profiles) {
      const bool slabs = profile["meta"]["preprocessedProfileVersion"] == 71;
      inputs.push_back(dir.write("run" + std::to_string(inputs.size()) + ".json.gz",
                                 gzipped(slabs ? as_slabs(profile) : profile.dump())));
    }
    outcome = run_profilt(Arguments{"merge", "-o", output} + inputs + flags);
  }

  TempDir dir;
  Arguments inputs;
  std::string output = dir / "all.json";
  Outcome outcome;
};

/// Counts times from `zero`, and puts the id of the thread in place of each equal one.
void normalise(json& thread, double zero) {
  for (const char* key : {"samples", "allocations", "markers"}) {
    for (json& row : thread[key]) {
      for (const char* column : {"time", "startTime", "endTime"}) {
        if (row.contains(column)) row[column] = row[column].get<double>() - zero;
      }
      const json id = row.value("threadId", json());
      if (id == thread["tid"] || json(id.dump()) == thread["tid"]) row.erase("threadId");
    }
  }
  for (const char* key : {"tid", "pid", "main"}) thread.erase(key);
}

std::map<std::string, std::pair<double, double>> summed_tops(const Arguments& paths,
                                                             const Arguments& flags = {}) {
  std::map<std::string, std::pair<double, double>> sums;
  for (const std::string& path : paths) {
    const json top = top_of(path, flags);
    for (const json& row : top["functions"]) {
      sums[row["name"]].first += row["self"].get<double>();
      sums[row["name"]].second += row["total"].get<double>();
    }
  }
  return sums;
}

std::vector<json> some_profiles(unsigned seed) {
  Dice dice(seed);
  std::vector<json> profiles;
  for (int count = 2 + dice.below(3); count > 0; --count)
    profiles.push_back(generate_profile(static_cast<unsigned>(dice.below(1000)), dice.among(kLayouts)));
  return profiles;
}

void check_side_by_side(const std::vector<json>& profiles, const json& merged) {
  json threads = json::array();
  json counter_times = json::array();
  std::size_t processes = 0;
  int newest = 70;
  for (const json& profile : profiles) {
    json own = plainly_edited(unfold(profile), {}, {});
    std::set<json> pids;
    for (json& thread : own["threads"]) {
      pids.insert(thread["pid"]);
      normalise(thread, own["zero"]);
      threads.push_back(thread);
    }
    for (const json& counter : own["counters"])
      counter_times.push_back(counter["samples"][0]["time"].get<double>() - own["zero"].get<double>());
    processes += pids.size();
    newest = std::max(newest, profile["meta"]["preprocessedProfileVersion"].get<int>());
  }
  CHECK(merged["meta"]["preprocessedProfileVersion"] == newest);
  CHECK(merged["libs"].size() == 2);
  CHECK(merged["meta"]["categories"].size() == 3);

  json actual = unfold(merged);
  std::map<json, json> pid_by_tid;
  std::set<json> pids;
  for (json& thread : actual["threads"]) {
    pids.insert(pid_by_tid[thread["tid"]] = thread["pid"]);
    normalise(thread, 0);
  }
  CHECK(difference(threads, actual["threads"]) == "[]");
  CHECK(pid_by_tid.size() == threads.size());
  CHECK(pids.size() == processes);
  REQUIRE(actual["counters"].size() == counter_times.size());
  for (std::size_t i = 0; i < counter_times.size(); ++i) {
    CHECK(actual["counters"][i]["samples"][0]["time"] == counter_times[i]);
    CHECK(actual["counters"][i]["pid"] == pid_by_tid[actual["counters"][i]["tid"]]);
  }
}

TEST_CASE("merging puts profiles of any layouts side by side, from time 0, with ids of their own") {
  for (const unsigned seed : seeds(20)) {
    CAPTURE(seed);
    const std::vector<json> profiles = some_profiles(seed);
    const Merged merged(profiles);
    CAPTURE(merged.outcome.err);
    REQUIRE(merged.outcome.status == 0);
    const json written = read_any_container(merged.output);
    check_side_by_side(profiles, written);
    CHECK(written["threads"][0]["processName"] == "run0: app");
    CHECK(summed_tops({merged.output}) == summed_tops(merged.inputs));

    const Merged summed(profiles, {"--merge-threads", "--hide", "f1", "--pid", "1"});
    const json one = unfold(read_any_container(summed.output));
    CHECK(one["threads"].size() == 1);
    for (const json& counter : one["counters"]) CHECK(counter["pid"] == one["threads"][0]["pid"]);
    CHECK(summed_tops({summed.output}) == summed_tops(summed.inputs, {"--hide", "f1", "--pid", "1"}));
  }
}

TEST_CASE("viewer: merged profiles have the sum of their weights") {
  NEEDS_VIEWER();
  const Merged merged(some_profiles(1), GENERATE(Arguments{}, Arguments{"--merge-threads"}));
  CHECK_THAT(reference_faults(merged.output, true), Catch::Matchers::Equals(""));
  CHECK(viewer_top(merged.output) == as_in_viewer(top_of(merged.output)));
}

TEST_CASE("a function of several runs is one function when they are merged") {
  const Merged merged({generate_profile(1, 49), generate_profile(2, 55), generate_profile(3, 58)},
                      {"--merge-threads"});
  CHECK(top_of(merged.output)["functions"].size() == summed_tops(merged.inputs).size());
}

TEST_CASE("merging weighs samples by their time, unless that is unknown") {
  json slow = generate_profile(2, 70);
  slow["meta"]["interval"] = 4;
  const auto total = [](const std::string& path) { return top_of(path)["total"].get<double>(); };
  const Merged known({slow, generate_profile(1, 49)}, GENERATE(Arguments{}, Arguments{"--merge-threads"}));
  CHECK_THAT(known.outcome.err, Has("run0 has a sample every 4 ms, so each counts as 4 of 1 ms"));
  CHECK(total(known.output) == 4 * total(known.inputs[0]) + total(known.inputs[1]));
  CHECK(read_any_container(known.output)["meta"]["interval"] == 1);

  json unknown = generate_profile(1, 49);
  unknown["meta"]["intervalIsUnknown"] = true;
  for (const std::vector<json>& profiles : {std::vector{slow, unknown}, std::vector{unknown, slow}}) {
    const Merged mixed(profiles);
    CHECK_THAT(mixed.outcome.err, Has("has no known sampling rate"));
    CHECK(summed_tops({mixed.output}) == summed_tops(mixed.inputs));
    CHECK(read_any_container(mixed.output)["meta"]["intervalIsUnknown"] == true);
  }
  unknown["meta"]["counted"] = "page faults";
  CHECK_THAT(Merged({slow, unknown}, {}).outcome.err,
             Has("run1 has its weights in page faults, but run0 in samples"));
}

TEST_CASE("merging converts CPU times, and minds only the units that are used") {
  const auto timed = [](const char* unit, bool has_times) {
    json profile = generate_profile(1, 70);
    profile["meta"]["sampleUnits"] = {{"time", "ms"}, {"eventDelay", "ms"}, {"threadCPUDelta", unit}};
    for (json& thread : profile["threads"]) {
      if (!has_times) thread["samples"].erase("threadCPUDelta");
    }
    return profile;
  };
  const auto cpu = [](const std::string& path) {
    return top_of(path, {"--weight", "cpu"})["total"].get<double>();
  };
  const Merged merged({timed("variable CPU cycles", false), timed("\u00b5s", true), timed("ns", true)});
  CHECK(cpu(merged.output) == Approx(cpu(merged.inputs[1]) + cpu(merged.inputs[2])));
  CHECK_THAT(Merged({timed("variable CPU cycles", true), timed("ns", true)}, {}).outcome.err,
             Has("run1 has its CPU times in ms, but run0 in cycles"));
}

TEST_CASE("viewer: merging keeps the categories that a profile leaves to the viewer") {
  NEEDS_VIEWER();
  json profile = generate_profile(1, 70);
  profile["meta"].erase("categories");
  const Merged merged({generate_profile(2, 70), profile}, {"--tid", "100"});
  const auto categories = [](const std::string& path, const char* thread) {
    std::map<json, json> counts;
    const json markers = json::parse(Viewer(path).ask({"thread", "markers", "--json", "--thread", thread}));
    for (const json& row : markers["byCategory"]) counts[row["categoryName"]] = row["count"];
    return counts;
  };
  const std::map<json, json> before = categories(merged.inputs[1], "t-0");
  REQUIRE(before.size() > 1);
  CHECK(categories(merged.output, "t-1") == before);
}

TEST_CASE("merging selects from profiles that have only allocations") {
  const TempDir dir;
  const std::string input = testdata("cases/allocations-only.json");
  REQUIRE(run_profilt({"merge", input, input, "--thread", ".", "-o", dir / "all.json"}).status == 0);
  CHECK(top_of(dir / "all.json")["total"] == 2 * top_of(input)["total"].get<double>());
}

TEST_CASE("a process keeps its number across an exec, also when it is merged") {
  json profile = generate_profile(1, 70);
  profile.erase("counters");
  for (json& thread : profile["threads"]) thread["pid"] = thread["tid"] == 100 ? "12" : "120";
  profile["threads"].push_back(profile["threads"][0]);
  profile["threads"].back().update({{"pid", "12.1"}, {"tid", "100.1"}});
  const Merged merged({profile, profile}, {});
  const double one = top_of(merged.output, {"--pid", "12.1"})["total"];
  for (const Arguments& flags : {Arguments{"--pid", "12"}, {"--tid", "100"}, {"--pid", "10000012"}})
    CHECK(top_of(merged.output, flags)["total"] == 2 * one);
}

TEST_CASE("merging refuses different units") {
  json other = generate_profile(2, 70);
  for (json& thread : other["threads"]) thread["samples"]["weightType"] = "bytes";
  const Merged refused({generate_profile(1, 49), other}, {});
  CHECK(refused.outcome.status == 1);
  CHECK_THAT(refused.outcome.err, Has("run1 has its weights in bytes, but run0 in samples"));
  CHECK_FALSE(std::filesystem::exists(refused.output));
}

TEST_CASE("marker schemas of one name that disagree about strings stay apart") {
  json indexed = generate_profile(1, 70);
  indexed["threads"][0]["markers"] = json::parse(R"({"length":1,"name":[0],"category":[0],"phase":[0],
    "startTime":[30],"endTime":[null],"data":[{"type":"Note","text":1}]})");
  json counted = indexed;
  counted["meta"]["markerSchema"][0]["fields"][0]["format"] = "integer";
  const json merged = read_any_container(Merged({indexed, counted}, {"--tid", "100"}).output);
  CHECK(merged["threads"][1]["markers"]["data"][0] == json{{"type", "Note 2"}, {"text", 1}});
  CHECK(merged["meta"]["markerSchema"][1]["name"] == "Note 2");
  CHECK(unfold(merged)["threads"][0]["markers"][0]["data"]["text"] == indexed["shared"]["stringArray"][1]);
}

TEST_CASE("merging moves pauses and traces with the samples") {
  json profile = generate_profile(1, 70);
  profile["meta"].update({{"profilingStartTime", 5}, {"profilingEndTime", 90}});
  profile["threads"][0].update(json::parse(R"({"pausedRanges":[{"startTime":6,"endTime":null}],
    "jsTracer":{"length":1,"events":[0],"timestamps":[7000]}})"));
  const json thread = read_any_container(Merged({profile, profile}, {}).output)["threads"][0];
  CHECK(thread["pausedRanges"][0] == json{{"startTime", 1}, {"endTime", nullptr}});
  CHECK(thread["jsTracer"]["timestamps"][0] == 2000);
}

TEST_CASE("merging names a damaged input, and never replaces one") {
  json damaged = generate_profile(2, 49);
  damaged["threads"][0]["samples"]["stack"][0] = 999;
  const Merged merged({generate_profile(1, 49), damaged}, {});
  CHECK(merged.outcome.status == 1);
  CHECK_THAT(merged.outcome.err, Has("run1.json.gz") && Has("samples.stack[0]"));
  CHECK(merged.dir.files().size() == 2);
  CHECK(run_profilt({"merge", merged.inputs[0], merged.inputs[0], "-o", merged.inputs[0]}).status == 2);
}

}  // namespace
}  // namespace profilt::test
