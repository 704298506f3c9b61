#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

// "@N" stands for an index of the Nth of these.
const json kPlantedStrings = {"/home/quentin/data/set.bin",
                              "/home/quentin/src/main.c",
                              "app --key hunter2 (pid: 1, tid: 100)",
                              "https://zanzibar.example/quentin?hunter2",
                              "data:image/jpeg;base64,hunter2",
                              "C:\\Users\\quentin\\app.pdb",
                              "/srv/hunter2/table.db",
                              "zanzibar.example"};

constexpr const char* kPlantedPayloads = R"([
  {"type":"Note","text":"@0"}, {"type":"Note","text":"@6"}, {"type":"Note","text":"@3"},
  {"type":"CompositorScreenshot","url":"@4","windowID":"1"},
  {"type":"Text","name":"GET wss://zanzibar.example/hunter2"}, {"type":"Text","name":"quentin logged in at ZANZIBAR"},
  {"type":"File","path":"notes/hunter2.txt","link":"hunter2.example","secret":"hunter2"},
  {"type":"Network","id":1,"URI":"https://hunter2.example/","RedirectURI":"hunter2"},
  {"type":"PreferenceRead","prefName":"a","prefValue":"hunter2"},
  {"type":"Other","key":"/home/quentin","nested":{"/home/quentin/x":1,"list":["opened /var/hunter2/x"]}}])";

constexpr const char* kPlantedMembers = R"json({
  "meta": {"product":"app --key hunter2 on zanzibar.example (perf version 6.1)", "oscpu":"Linux zanzibar 6.1",
    "CPUName":"quentin's", "device":"hunter2", "arguments":"--key hunter2", "fileName":"hunter2.data",
    "extra":[{"label":"Machine","entries":[{"label":"Host","format":"string","value":"hunter2"}]}],
    "extensions":{"length":1,"id":["hunter2"],"name":["hunter2"],"baseURL":["moz-extension://hunter2/"]}},
  "pages": [{"tabID":1,"innerWindowID":2,"embedderInnerWindowID":0,"url":"https://hunter2.example/",
    "favicon":"data:image/png;base64,hunter2"}, {"tabID":1,"innerWindowID":3,"url":"about:reader?hunter2"}],
  "profilingLog": {"1":{"note":"hunter2"}}, "profileGatheringLog": {"1":{"note":"hunter2"}}})json";

void plant_markers(json& markers, std::size_t first_string) {
  for (json payload : json::parse(kPlantedPayloads)) {
    for (json& value : payload) {
      if (value.is_string() && value.get<std::string>()[0] == '@')
        value = first_string + std::stoul(value.get<std::string>().substr(1));
    }
    const json row{{"name", first_string + 6}, {"category", 0},      {"phase", 0},
                   {"startTime", 21},          {"endTime", nullptr}, {"data", payload}};
    for (const auto& [column, value] : row.items()) markers[column].push_back(value);
  }
  markers["length"] = markers["name"].size();
}

/// The user quentin, the host zanzibar and the secret hunter2, wherever a recorder can put them.
json planted_profile(int version) {
  json profile = generate_profile(1, version);
  json& thread = profile["threads"][0];
  json& strings = (version < 56 ? thread : profile["shared"])["stringArray"];
  json& tables = version < 60 ? thread : profile["shared"];
  const std::size_t first = strings.size();
  strings.insert(strings.end(), kPlantedStrings.begin(), kPlantedStrings.end());
  plant_markers(thread["markers"], first);
  profile.merge_patch(json::parse(kPlantedMembers));
  profile["meta"]["markerSchema"].push_back(
      {{"name", "File"},
       {"display", json::array()},
       {version < 55 ? "data" : "fields",
        json::parse(
            R"([{"key":"path","format":"file-path"},{"key":"link","format":"url"},{"key":"secret","format":"sanitized-string"}])")}});
  profile["libs"][0].update({{"path", "/home/quentin/bin/app"}, {"debugPath", "/Users/quentin/app.dSYM"}});
  profile["libs"][1]["path"] = "/tmp/quentin-build/zanzibar/libwork.so";
  thread.update({{"name", "app --key hunter2"},
                 {"processName", "app hunter2"},
                 {"eTLD+1", "hunter2.example"},
                 {"tracedValuesBuffer", "hunter2"}});
  for (json& name : tables["funcTable"]["name"]) {
    if (strings[name.get<std::size_t>()] == "f1") name = first + 2;
  }
  tables["resourceTable"]["host"][0] = tables["resourceTable"]["host"][1] = first + 7;
  for (json& file :
       version < 58 ? tables["funcTable"]["fileName"] : profile["shared"]["sources"]["filename"]) {
    if (!file.is_null()) file = first + (strings[file.get<std::size_t>()] == "s0.c" ? 1 : 5);
  }
  if (version >= 64) {
    for (json& content : profile["shared"]["sources"]["content"]) content = "// hunter2";
  }
  return profile;
}

json lines_and_weights(const json& profile) {
  json kept;
  const json unfolded = unfold(profile);
  for (const json& thread : unfolded["threads"]) {
    for (const json& sample : thread["samples"]) {
      kept.push_back(sample["weight"]);
      for (const json& frame : sample["stack"])
        kept.push_back({frame["name"].get<std::string>().substr(0, 3), frame["line"]});
    }
  }
  return kept;
}

TEST_CASE("scrubbing removes every planted name from the bytes, and keeps functions, lines and weights") {
  const int version = GENERATE(49, 58, 70, 75);
  const Arguments flags =
      GENERATE(Arguments{"--scrub"}, Arguments{"--scrub", "--upgrade", "--merge-threads"});
  CAPTURE(version, flags);
  const json profile = planted_profile(version);
  const Edited edited(profile, flags);
  CHECK_THAT(edited.outcome.err,
             Has("removed home directories, the user's name, the host's name, command-line arguments, URLs, "
                 "paths in markers, screenshots"));
  const std::string bytes = read_bytes(edited.output);
  for (const char* name : {"quentin", "zanzibar", "ZANZIBAR", "hunter2"}) {
    const std::size_t place = bytes.find(name);
    CHECK(bytes.substr(std::min(place, bytes.size()), 40).empty());
  }
  CHECK_THAT(bytes, Has("~/bin/app"));
  if (flags.size() == 1) CHECK(lines_and_weights(edited.profile()) == lines_and_weights(profile));
  CHECK((run_profilt(Arguments{edited.output} + flags).out == bytes + '\n'));
}

TEST_CASE("scrubbing sees through escapes, and through the labels of a merge") {
  const TempDir dir;
  std::string text = planted_profile(49).dump();
  for (std::size_t at = 0; (at = text.find("/quentin", at)) != std::string::npos;)
    text.replace(at, 2, R"(\/\u0071)");
  const Outcome outcome = run_profilt(
      {"merge", dir.write("quentin.json", text), dir.write("b.json", text), "-o", "-", "--scrub"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out.find("uentin") == std::string::npos);
}

/// What becomes of `text` at `pointer`, in a profile of quentin's.
std::string scrubbed_at(const std::string& pointer, const std::string& text) {
  json profile = generate_profile(1, 70);
  profile["libs"][0]["path"] = "/afs/site/user/q/quentin/app";
  profile["threads"][1]["processName"] = "app key";
  profile["threads"][0]["markers"]["data"][0] = {{"type", "Text"}, {"name", ""}};
  profile[json::json_pointer(pointer)] = text;
  return Edited(profile, {"--scrub"}).profile()[json::json_pointer(pointer)];
}

TEST_CASE("scrubbing tells homes from folders, and command lines from names") {
  const std::string file = "/meta/note";
  const std::string marker = "/threads/0/markers/data/0/name";
  const std::string thread = "/threads/0/name";
  const std::string process = "/threads/0/processName";
  const std::vector<std::array<std::string, 3>> rows{
      {file, "/srv/app/src/home/index.js", "/srv/app/src/home/index.js"},
      {file, "src/Users/Create.cs", "src/Users/Create.cs"},
      {file, "/big/disk/home/Quentin/a.c", "/big/disk/home/<user>/a.c"},
      {file, "/run/media/ann/disk cc -I/home2/bob/x", "~/disk cc -I~/x"},
      {file, R"(C:\Users\Ann Smith\a.c)", R"(~\a.c)"},
      {file, "data:text/html,<h1>my page</h1>", "<URL>"},
      {marker, R"(open C:\Users\Ann Smith\a.pdf now)", "open <path> now"},
      {marker, "open `/data/my own files/tax.pdf`", "open `<path>`"},
      {marker, R"(open \\server\share)", "open <path>"},
      {marker, "//anon", "//anon"},
      {marker, "ran app key twice", "ran app twice"},
      {thread, "app worker 3", "app worker 3"},
      {thread, "CPU 1", "CPU 1"},
      {thread, "cc -o secret", "cc"},
      {process, "Web Content", "Web Content"},
      {process, "python3 secret.py", "python3"},
      {process, "run1: app secret", "run1: app"}};
  for (const auto& [pointer, text, expected] : rows) CHECK(scrubbed_at(pointer, text) == expected);
}

TEST_CASE("a merged profile can be scrubbed later") {
  const TempDir dir;
  REQUIRE(run_profilt({"merge", dir.write("a.json", generate_profile(1, 70).dump()),
                       dir.write("b c.json", planted_profile(49).dump()), "-o", dir / "all.json"})
              .status == 0);
  const std::string scrubbed = run_profilt({dir / "all.json", "--scrub"}).out;
  CHECK_THAT(json::parse(scrubbed)["threads"].back()["processName"], Has("b_c: app"));
  for (const char* name : {"quentin", "ZANZIBAR", "key hunter2", "app hunter2"})
    CHECK(scrubbed.find(name) == std::string::npos);
}

TEST_CASE("a function that is called as the user is keeps its name") {
  json profile = generate_profile(1, 70);
  profile["libs"][0]["path"] = "/home/alloc/app";
  const Edited edited(profile, {"--scrub"});
  CHECK(top_of(edited.output) == top_of(edited.input));
  CHECK(edited.profile()["libs"][0]["path"] == "~/app");
}

TEST_CASE("redacting replaces matches in any text, but not the format's own words") {
  const json profile = planted_profile(GENERATE(49, 70));
  const Edited named(profile, {"--redact", "hunter[0-9]", "--redact", "^f0$"});
  CHECK(named.profile()["meta"]["arguments"] == "--key █");
  CHECK_THAT(named.profile().dump(), !Has("hunter2") && !Has("\"f0\"") && Has("quentin"));

  const Edited everything(generate_profile(1, 70), {"--redact", "[a-z]+"});
  CHECK(top_of(everything.output)["total"] == top_of(everything.input)["total"]);
  CHECK(everything.profile()["threads"][0]["samples"]["weightType"] == "samples");
}

}  // namespace
}  // namespace profilt::test
