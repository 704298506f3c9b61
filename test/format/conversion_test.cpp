// Gecko's format and the processed ones before 41.

#include "support/editing.h"
#include "support/loopback.h"
#include "support/profiles.h"
#include "support/real_viewer.h"

namespace profilt::test {
namespace {

using nlohmann::json;

std::string sample_path() { return testdata("cases/gecko-two-processes.json"); }
json sample() { return json::parse(read_bytes(sample_path())); }

json text_at(const json& thread, const json& row) { return thread["stringArray"][row.get<std::size_t>()]; }

TEST_CASE(
    "Gecko: a child process brings its markers, allocations, counters and pages, on the parent's clock") {
  const json profile = Edited(sample(), {"--minify"}).profile();
  const json& child = profile["threads"][1];
  CHECK(child["pid"] == "2");
  CHECK(child["registerTime"] == 100.5);
  CHECK(child["processShutdownTime"] == 109);
  CHECK(child["samples"]["time"] == json{101, 102});
  const json& markers = child["markers"];
  CHECK(markers["phase"] == json{2, 3, 1});
  CHECK(markers["startTime"] == json{103, nullptr, 105});
  CHECK(text_at(child, markers["data"][0]["text"]) == "hello");
  CHECK(markers["data"][0]["cause"] == json{{"tid", 2}, {"time", 102.5}, {"stack", 1}});
  CHECK(markers["data"][2]["requestStart"] == 105.5);
  CHECK(child["nativeAllocations"] ==
        json::parse(R"({"weightType":"bytes","length":1,"time":[107],"stack":[0],
      "weight":[64],"memoryAddress":[4096],"threadId":[2]})"));
  CHECK(text_at(child, child["resourceTable"]["name"][1]) == R"(Extension "Tidy" (ID: tidy@example.org))");
  CHECK(profile["counters"][0]["mainThreadIndex"] == 1);
  CHECK(profile["counters"][0]["samples"]["time"] == json{101, 102});
  CHECK(profile["pages"][0]["innerWindowID"] == child["frameTable"]["innerWindowID"][0]);
}

TEST_CASE("Gecko: sampled addresses are looked up as they are, and return addresses one earlier") {
  const MockServer server([](const std::string& request) {
    const json asked = json::parse(request);
    json frames = json::array();
    for (const json& frame : (asked.contains("jobs") ? asked["jobs"][0] : asked)["stacks"][0])
      frames.push_back({{"function", "at" + frame[1].dump()}, {"function_offset", "0x0"}});
    return json{{"results", json::array({{{"stacks", json::array({frames})}}})}}.dump();
  });
  const Edited edited(sample(), {"--server", server.url() + "/token"});
  const Weights expected{{"at4111 (app)", {0, 3}}, {"at4112 (app)", {1, 1}},
                         {"at4128 (app)", {2, 2}}, {"A.b (lean.so)", {1, 1}},
                         {"0x99 ()", {1, 1}},      {"draw (https://example.org)", {2, 2}}};
  CHECK(edited.profile()["meta"]["symbolicated"] == true);
  CHECK(weights_of(edited.output) == expected);
  CHECK(top_of(sample_path(), {"--server", server.url() + "/token"})["functions"] ==
        top_of(edited.output)["functions"]);
}

TEST_CASE("Gecko: plain demangling keeps the format, and the symbols that it keeps outlive a conversion") {
  const TempDir dir;
  const std::string path = dir.write("p.json", sample().dump());
  CHECK_THAT(run_profilt({path, "--in-place"}).err, Has("pass --upgrade"));
  CHECK(json::parse(read_bytes(path))["threads"][0]["stringTable"][2] == "A.b (in lean.so) + 4");
  REQUIRE(run_profilt({path, "--in-place", "--upgrade"}).status == 0);
  const json profile = json::parse(read_bytes(path));
  CHECK(profile["meta"]["preprocessedProfileVersion"] == 70);
  CHECK(profile["shared"]["symbolsOfStrings"][0][2] == "l_A_b");
}

TEST_CASE("Gecko: a process in a string counts like any other") {
  json profile = sample();
  profile["threads"].push_back(profile["processes"][0].dump());
  profile["libs"] = profile["libs"].dump();
  profile.erase("processes");
  CHECK(Edited(profile, {"--upgrade"}).profile() == Edited(sample(), {"--upgrade"}).profile());
}

TEST_CASE("Gecko: what cannot be carried over is named, even under -q") {
  json profile = sample();
  CHECK_THAT(Edited(profile, {"--upgrade"}).outcome.err, !Has("left out"));
  profile["threads"][0]["samples"]["schema"].update({{"rss", 3}, {"uss", 4}});
  profile["threads"][0]["samples"]["data"][1].push_back(4096);
  profile["processes"][0]["novelty"] = 1;
  const Edited edited(profile, {"--upgrade", "-q"});
  CHECK_THAT(edited.outcome.err, Has("left out: novelty, samples.rss\n"));
  CHECK_THAT(run_profilt({edited.input, "--upgrade", "--in-place"}).err, Has("it is not replaced"));
  CHECK(json::parse(read_bytes(edited.input)) == profile);
  CHECK_THAT(run_profilt({"merge", edited.input, testdata("demo-viewer-v70.json"), "-o", edited.output}).err,
             Has("in.json: converting its format left out: novelty"));
}

TEST_CASE("Gecko: damage is refused by name") {
  const auto [pointer, value, message] = GENERATE(table<std::string, json, std::string>({
      {"/threads/0/frameTable/data/1/0", 4, "frameTable.location[1] is 4"},
      {"/threads/0/stackTable/data/1/0", 1, "stackTable.prefix[1] is 1"},
      {"/threads/0/stackTable/data/1", json::array({0}), "stackTable.frame[1] is null"},
      {"/threads/0/samples/data/2/0", 4, "samples.stack[2] is 4"},
      {"/threads/0/samples/data/2", 4, "samples.data is not a list of rows"},
      {"/processes/0/threads/0/markers/data/1/5/stack/samples/data/0/0", 2, "the stack of a marker is 2"},
      {"/processes/0", 1, "not an object"},
  }));
  json profile = sample();
  profile[json::json_pointer(pointer)] = value;
  const Edited edited(profile, {"--minify"});
  CHECK(edited.outcome.status == 1);
  CHECK_THAT(edited.outcome.err, Has("damaged profile") && Has(message));
}

/// Each thread's markers by name, and the counters.
json markers_and_counters(const std::string& path, bool with_counters) {
  const Viewer viewer(path);
  json seen;
  if (with_counters) seen["counters"] = json::parse(viewer.ask({"counter", "list", "--json"})).at("counters");
  for (json& counter : seen["counters"]) {
    for (json& figure : counter.at("stats"))
      figure.erase("label");  // The page takes these from its translations.
  }
  const json threads = json::parse(viewer.ask({"thread", "list", "--limit", "0", "--json"}))["threads"];
  for (const json& thread : threads) {
    const std::string handle = thread["threadHandle"];
    const json markers = json::parse(viewer.ask({"thread", "markers", "--thread", handle, "--json"}));
    for (const json& type : markers.at("byType")) seen[handle][type.at("markerName")] = type.at("count");
  }
  return seen;
}

TEST_CASE("viewer: an old format has the same weights, markers and counters once it is upgraded",
          "[viewer]") {
  NEEDS_VIEWER();
  std::vector<std::string> inputs{sample_path(), corpus("profiles/firefox-157-gecko.json.gz"),
                                  corpus("public/formats/gecko-simpleperf.json")};
  for (const std::string name : {"firefox-59.json.gz", "firefox-61.json.gz", "gecko-mangled.json",
                                 "processed-1.json", "processed-2.json", "processed-3.json"})
    inputs.push_back(corpus("public/profiles/" + name));
  for (const std::string& input : inputs) {
    CAPTURE(input);
    const TempDir dir;
    const std::string output = dir / "out.json";
    REQUIRE(run_profilt({input, "-o", output, "--upgrade", "--lang", "d", "--no-symbolicate"}).status == 0);
    CHECK_THAT(reference_faults(output, true), Catch::Matchers::Equals(""));
    CHECK(viewer_top(output) == viewer_top(input));
    const bool counters = !input.ends_with("processed-3.json");  // The viewer finds no process for its own.
    CHECK(difference(markers_and_counters(input, counters), markers_and_counters(output, counters)) == "[]");
  }
}

}  // namespace
}  // namespace profilt::test
