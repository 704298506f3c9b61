// Rows that the viewer reads together: an allocation and its release, and the rows of one marker.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/raw_layouts.h"
#include "support/real_viewer.h"

namespace profilt::test {
namespace {

using nlohmann::json;

void add_row(json& table, const json& row) {
  for (const auto& [column, value] : row.items()) table[column].push_back(value);
  table["length"] = table[row.begin().key()].size();
}

/// Threads 100 and 102 of process 1, and 101 of process 2, which last from 0 to 100 ms and have no markers.
/// Stack 0 is in f0, and stack 1 in f1.
class Threads {
 public:
  Threads() {
    json& shared = profile["shared"];
    shared["stackTable"] = {{"length", 2}, {"frame", {0, 1}}, {"prefixOffset", {0, 0}}};
    shared["frameTable"]["func"][0] = 0;
    shared["frameTable"]["func"][1] = 1;
    profile.erase("counters");
    for (const char* key : {"initialVisibleThreads", "initialSelectedThreads"}) profile["meta"].erase(key);
    profile["meta"].update({{"profilingStartTime", 0}, {"profilingEndTime", 100}});
    json thread = profile["threads"][0];
    thread.erase("nativeAllocations");
    thread["samples"] =
        R"({"length":2,"stack":[0,1],"time":[0,99],"weight":null,"weightType":"samples"})"_json;
    thread["markers"] =
        R"({"length":0,"name":[],"category":[],"phase":[],"startTime":[],"endTime":[],"data":[]})"_json;
    profile["threads"] = json::array();
    for (const int number : {0, 1, 2}) {
      thread.update({{"tid", 100 + number}, {"pid", number == 1 ? "2" : "1"}, {"isMainThread", number < 2}});
      profile["threads"].push_back(thread);
    }
  }

  void mark(std::size_t thread, const std::string& name, int phase, json start, json end,
            json data = nullptr) {
    json& strings = profile["shared"]["stringArray"];
    const auto row = std::find(strings.begin(), strings.end(), name) - strings.begin();
    strings[static_cast<std::size_t>(row)] = name;
    add_row(profile["threads"][thread]["markers"], {{"name", row},
                                                    {"category", 0},
                                                    {"phase", phase},
                                                    {"startTime", start},
                                                    {"endTime", end},
                                                    {"data", data}});
  }

  void send(std::size_t from, std::size_t to, int number, double start, double end) {
    const auto half = [&](std::size_t own, std::size_t other, const char* direction, double time) {
      mark(own, "IPC", 0, time, nullptr,
           {{"type", "IPC"},
            {"startTime", time},
            {"endTime", time},
            {"otherPid", profile["threads"][other]["pid"]},
            {"messageType", "Ping"},
            {"messageSeqno", number},
            {"side", "parent"},
            {"direction", direction},
            {"phase", "endpoint"},
            {"sync", false}});
    };
    half(from, to, "sending", start);
    half(to, from, "receiving", end);
  }

  void request(std::size_t thread, int id, const char* status, double start, double end) {
    mark(thread, "Load", 1, start, end,
         {{"type", "Network"},
          {"id", id},
          {"status", status},
          {"URI", "https://example.com/"},
          {"pri", 0},
          {"startTime", start},
          {"endTime", end}});
  }

  void allocate(std::size_t thread, int time, int stack, int address, int bytes) {
    json& table = profile["threads"][thread]["nativeAllocations"];
    table["weightType"] = "bytes";
    add_row(table, {{"time", time},
                    {"stack", stack},
                    {"memoryAddress", address},
                    {"weight", bytes},
                    {"threadId", 100 + thread}});
  }

  json profile = generate_profile(1, 70);
};

/// Each marker as the viewer shows it, in any of the first `threads`.
std::multiset<std::string> shown_markers(const std::string& path, int threads) {
  const Viewer viewer(path);
  std::multiset<std::string> shown;
  for (int thread = 0; thread < threads; ++thread) {
    const json list = json::parse(viewer.ask(
        {"thread", "markers", "--list", "--json", "--limit", "0", "--thread", fmt::format("t-{}", thread)}));
    for (const json& marker : list["flatMarkers"]) {
      shown.insert(fmt::format("{} at {} for {}", marker["name"].get<std::string>(),
                               marker["start"].get<double>(), marker.value("duration", 0.0)));
    }
  }
  return shown;
}

Threads allocating() {
  Threads threads;
  for (const int address : {16, 32, 16}) {
    const auto time = static_cast<int>(threads.profile["threads"][0]["nativeAllocations"]["time"].size());
    threads.allocate(0, time, 0, address, 1000);
    threads.allocate(0, time + 1, 1, address, -1000);
  }
  threads.allocate(0, 10, 1, 16, 50);
  threads.allocate(0, 11, 0, 16, -50);
  threads.allocate(0, 12, 0, 48, 8);
  return threads;
}

TEST_CASE("a release stays or goes with its allocation") {
  const auto weights = [](const Arguments& flags) {
    return Edited(allocating().profile, flags).profile()["threads"][0]["nativeAllocations"]["weight"];
  };
  for (const Arguments& flags : {Arguments{"--focus", "f0"}, {"--ignore", "f1"}, {"--hide", "f1"}})
    CHECK(weights(flags) == json{1000, -1000, 1000, -1000, 1000, -1000, 8});
  CHECK(weights({"--focus", "f1"}) == json{50, -50});
}

TEST_CASE("viewer: selecting and joining keep the retained bytes") {
  NEEDS_VIEWER();
  Threads threads = allocating();
  threads.allocate(1, 13, 0, 48, 100);  // Another process has a block at the same address.
  threads.allocate(1, 14, 1, 48, -100);
  threads.allocate(0, 15, 0, 64, 3);
  threads.allocate(1, 16, 1, 64, -7);  // It was allocated before the recording.
  const Edited edited(threads.profile, {"--ignore", "f1"});
  const std::string all = edited.dir / "all.json";
  REQUIRE(run_profilt({"merge", edited.input, edited.input, "--merge-threads", "-o", all}).status == 0);
  const auto retained = [](const std::string& path) {
    return json::parse(
        Viewer(path).ask({"thread", "samples", "--json", "--thread", "t-0", "--strategy",
                          "native-retained-allocations"}))["topFunctionsBySelf"][0]["selfSamples"];
  };
  CHECK(retained(edited.output) == 11);
  CHECK(retained(all) == 22);
}

Threads with_pairs() {
  Threads threads;
  threads.mark(0, "Event", 2, 10, nullptr);
  threads.mark(2, "Event", 3, nullptr, 40);
  threads.mark(2, "Event", 2, 50, nullptr);
  threads.mark(2, "Event", 3, nullptr, 55);
  threads.request(0, 7, "STATUS_START", 5, 6);
  threads.request(2, 7, "STATUS_STOP", 20, 30);
  threads.send(0, 1, 1, 12, 70);
  threads.send(1, 0, 1, 80, 83);
  return threads;
}

TEST_CASE("viewer: joining threads and profiles leaves every marker as it was") {
  NEEDS_VIEWER();
  const Edited edited(with_pairs().profile, {"--merge-threads"});
  const std::multiset<std::string> before = shown_markers(edited.input, 3);
  REQUIRE(before.count("IPCIn at 12 for 58") == 1);
  CHECK(shown_markers(edited.output, 2) == before);

  const std::string all = edited.dir / "all.json";
  REQUIRE(run_profilt({"merge", edited.input, edited.input, "--merge-threads", "-o", all}).status == 0);
  std::multiset<std::string> twice = before;
  twice.insert(before.begin(), before.end());
  CHECK(shown_markers(all, 1) == twice);
}

TEST_CASE("one thread's marker is not closed by another's") {
  const json markers = Edited(with_pairs().profile, {"--merge-threads"}).profile()["threads"][0]["markers"];
  std::vector<int> phases = markers["phase"];
  std::erase_if(phases, [](int phase) { return phase < 2; });
  CHECK(phases == std::vector{3, 2, 2, 3});
  std::set<int> requests;
  for (const json& data : markers["data"]) {
    if (data.contains("id")) requests.insert(data["id"].get<int>());
  }
  CHECK(requests.size() == 2);
}

TEST_CASE("a range keeps both ends of a message, and a request that is under way") {
  const json threads = Edited(with_pairs().profile, {"--range", "60ms..65ms"}).profile()["threads"];
  REQUIRE(threads.size() == 2);
  CHECK(threads[0]["markers"]["startTime"] == json{10, 5, 12});
  CHECK(threads[1]["markers"]["startTime"] == json{70});
}

TEST_CASE("a range cuts traced calls") {
  Threads threads;
  threads.profile["threads"][0]["jsTracer"] =
      R"({"length":4,"events":[0,0,0,0],"timestamps":[1000,2000,6000,20000],
    "durations":[1000,9000,null,10],"line":[1,2,3,4],"column":[0,0,0,0]})"_json;
  CHECK(Edited(threads.profile, {"--range", "5ms..10ms"}).profile()["threads"][0]["jsTracer"]["line"] ==
        json{2, 3});
}

TEST_CASE("markers alone can be selected") {
  Threads threads = with_pairs();
  for (json& thread : threads.profile["threads"])
    thread["samples"].update(R"({"length":0,"stack":[],"time":[]})"_json);
  CHECK(Edited(threads.profile, {"--tid", "102", "--range", "52ms..53ms"})
            .profile()["threads"][0]["markers"]["length"] == 2);
  for (const Arguments& flags : {Arguments{"--range", "1s.."}, {"--thread", "none"}, {"--focus", "f0"}})
    CHECK_THAT(Edited(threads.profile, flags).outcome.err, Has("only the markers of main (tid 100, pid 1)"));
}

TEST_CASE("a size limit gives up screenshots first, and uses most of the limit") {
  Threads threads;
  Dice dice(1);
  json& strings = threads.profile["shared"]["stringArray"];
  for (int row = 0; row < 1000; ++row) {
    threads.send(0, 1, row, row / 10.0, row / 10.0 + 1);
    if (row % 25 != 0) continue;
    std::string image(20'000, ' ');
    for (char& c : image) c = static_cast<char>('a' + dice.below(26));
    strings.push_back(image);
    threads.mark(2, "CompositorScreenshot", 0, row / 10.0, nullptr,
                 {{"type", "CompositorScreenshot"}, {"url", strings.size() - 1}, {"windowID", 1}});
  }
  const std::uintmax_t limit = GENERATE(200'000U, 700'000U, 1'100'000U);
  const Edited edited(threads.profile, {"--max-size", std::to_string(limit)});
  const json after = edited.profile()["threads"];
  CHECK(std::filesystem::file_size(edited.output) <= limit);
  CHECK(std::filesystem::file_size(edited.output) >= limit * 8 / 10);
  CHECK((after[0]["markers"]["length"] == 1000) == (limit > 500'000));
  const auto numbers = [](const json& thread) {
    std::vector<int> all;
    for (const json& data : thread["markers"]["data"]) all.push_back(data["messageSeqno"]);
    return all;
  };
  CHECK((numbers(after[0]) == numbers(after[1])));
}

}  // namespace
}  // namespace profilt::test
