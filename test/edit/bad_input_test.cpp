#include <algorithm>

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

json& table_of(json& profile, const std::string& key) {
  return profile["threads"][0].contains(key) ? profile["threads"][0][key] : profile["shared"][key];
}

void check_refused(const Outcome& outcome, const std::string& cause) {
  CHECK(outcome.status == 1);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, Has(cause));
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
}

void check_edits_refuse(const std::string& text, const std::string& cause,
                        const Arguments& flags = {"--minify"}) {
  const TempDir dir;
  const std::string input = dir.write("in.json", text);
  for (const Arguments& destination : {Arguments{"-o", dir / "out.json"}, {"--in-place"}, {"-o", "-"}})
    check_refused(run_profilt(Arguments{input} + flags + destination), cause);
  CHECK(dir.files() == Arguments{"in.json"});
  CHECK(read_bytes(input) == text);
}

void check_all_refuse(const std::string& text, const std::string& cause) {
  check_edits_refuse(text, cause);
  for (const char* view : {"top", "folded"}) check_refused(run_profilt({view, "-"}, text), cause);
}

TEST_CASE("a damaged table is refused in one line that names its column and row") {
  const int version = GENERATE(49, 58, 75);
  const std::string parent = version < 66 ? "prefix" : "prefixOffset";
  const auto [table, column, value] = GENERATE_COPY(
      Catch::Generators::table<std::string, std::string, json>({{"samples", "stack", 999},
                                                                {"samples", "stack", -2},
                                                                {"samples", "stack", 1.5},
                                                                {"samples", "stack", 4294967297},
                                                                {"samples", "weight", 1e308},
                                                                {"stackTable", "frame", 999},
                                                                {"stackTable", "frame", nullptr},
                                                                {"stackTable", parent, 7},
                                                                {"frameTable", "func", "one"},
                                                                {"funcTable", "name", 999}}));
  CAPTURE(version, table, column, value.dump());
  json profile = generate_profile(1, version);
  json& damaged = table_of(profile, table);
  if (damaged[column].is_null()) damaged[column] = json(damaged["length"].get<std::size_t>(), 1);
  damaged[column][2] = value;
  check_all_refuse(profile.dump(), table + '.' + column + "[2]");

  damaged[column] = {0, 0};
  if (column == "prefix") damaged[column] = {nullptr, 0};
  check_all_refuse(profile.dump(), table + '.' + column + "[2] is missing");
}

TEST_CASE("an edit checks the references that no view needs") {
  json profile = generate_profile(1, 70);
  profile["threads"][0]["markers"] = json::parse(R"({"length":1,"name":[0],"category":[0],"phase":[0],
    "startTime":[1],"endTime":[null],"data":[{"type":"Note","text":0,"cause":{"stack":0}}]})");
  profile["meta"]["initialVisibleThreads"] = {0, 1};
  const auto [pointer, place] = GENERATE(table<std::string, std::string>(
      {{"/threads/0/markers/name/0", "markers.name[0]"},
       {"/threads/0/markers/category/0", "markers.category[0]"},
       {"/threads/0/markers/data/0/text", "markers.data[0].text"},
       {"/threads/0/markers/data/0/cause/stack", "markers.data[0].cause.stack"},
       {"/shared/frameTable/lib/1", "frameTable.lib[1]"},
       {"/shared/nativeSymbols/name/1", "nativeSymbols.name[1]"},
       {"/meta/initialVisibleThreads/1", "meta.initialVisibleThreads[1]"}}));
  profile[json::json_pointer(pointer)] = 999;
  check_edits_refuse(profile.dump(), place + " is 999");
}

TEST_CASE("a repeated threads key is refused") {
  const json profile = generate_profile(1, 49);
  check_all_refuse(R"({"threads":)" + profile["threads"].dump() + ',' + profile.dump().substr(1),
                   "threads is repeated");
}

TEST_CASE("an empty optional column is no fault") {
  const Arguments flags =
      GENERATE(Arguments{"--minify"}, Arguments{"--upgrade", "--merge-threads", "--range", "1ms.."});
  json profile = generate_profile(1, 49);
  for (json& thread : profile["threads"]) {
    thread["resourceTable"]["icon"] = thread["resourceTable"]["host"] = json::array();
    thread["samples"]["eventDelay"] = thread["frameTable"]["column"] = json::array();
  }
  const Edited whole(generate_profile(1, 49), flags);
  const Edited lacking(profile, flags);
  REQUIRE(lacking.outcome.status == 0);
  CHECK(top_of(lacking.output) == top_of(whole.output));
}

TEST_CASE("an unknown column that may hold indexes stops an edit that would renumber them") {
  json profile = generate_profile(1, GENERATE(49, 70));
  json& samples = table_of(profile, "samples");
  samples["otherStack"] = samples["stack"];
  check_edits_refuse(profile.dump(),
                     "the unknown column samples.otherStack may hold indexes into stackTable");
  CHECK(Edited(profile, {}).profile()["threads"][0]["samples"] == samples);

  samples["otherStack"] = samples["threadCPUDelta"];
  const json kept = unfold(Edited(profile, {"--range", "8ms.."}).profile())["threads"][0]["samples"];
  CHECK(kept.size() < samples["length"]);
  for (const json& sample : kept) CHECK(sample["otherStack"] == sample["threadCPUDelta"]);
}

TEST_CASE("layouts that cannot be edited say what to do") {
  json profile = generate_profile(1, 75);
  profile["meta"]["preprocessedProfileVersion"] = 76;
  check_edits_refuse(profile.dump(), "version 76 is newer");
}

TEST_CASE("a selection that leaves no sample writes nothing, and says what there is") {
  const std::string text = generate_profile(1, GENERATE(49, 70)).dump();
  check_edits_refuse(text, "s, and the threads with samples are main (tid 100, pid 1)", {"--thread", "none"});
}

TEST_CASE("a malformed range, size or expression is bad usage") {
  const Arguments flags = GENERATE(values<Arguments>({{"--range", "2..1"},
                                                      {"--range", "1..1"},
                                                      {"--range", "5"},
                                                      {"--range", ".."},
                                                      {"--range", "1x..2"},
                                                      {"--range", "nan..2"},
                                                      {"--range", ""},
                                                      {"--range=-1..2"},
                                                      {"--max-size", "0"},
                                                      {"--max-size", "ten"},
                                                      {"--max-size", ""},
                                                      {"--max-size=-5M"},
                                                      {"--max-size", "1e99"},
                                                      {"--min-marker", "soon"},
                                                      {"--min-marker", ""},
                                                      {"--redact", "("},
                                                      {"--drop-markers", "["}}));
  const Edited edited(generate_profile(1, 49), flags);
  CAPTURE(flags);
  CHECK(edited.outcome.status == 2);
  CHECK_THAT(edited.outcome.err, Has(flags[0].substr(0, flags[0].find('='))));
  CHECK(edited.dir.files() == Arguments{"in.json"});
  CHECK(run_profilt({edited.input, "--in-place", "--range", "1ms.."}).status == 2);
}

}  // namespace
}  // namespace profilt::test
