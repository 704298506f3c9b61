#include <set>

#include "format/known_members.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// A generated profile to which markers and functions can be added. All that is private starts with "zq".
struct Sample {
  explicit Sample(int of_version = 70) : version(of_version), profile(generate_profile(1, version)) {
    for (json& column : thread()["markers"]) column = column.is_array() ? json::array() : json(0);
  }

  json& thread(std::size_t number = 0) { return profile["threads"][number]; }
  json& strings() { return (version < 56 ? thread() : profile["shared"])["stringArray"]; }
  json& tables() { return version < 60 ? thread() : profile["shared"]; }

  std::size_t string(const std::string& text) {
    strings().push_back(text);
    return strings().size() - 1;
  }

  void schema(const std::string& type, const std::string& fields) {
    profile["meta"]["markerSchema"].push_back({{"name", type},
                                               {"display", {"marker-table"}},
                                               {version < 55 ? "data" : "fields", json::parse(fields)}});
  }

  void marker(const std::string& name, const json& payload) {
    json& markers = thread()["markers"];
    const json row{{"name", string(name)}, {"category", 0}, {"phase", 1},
                   {"startTime", 5},       {"endTime", 7},  {"data", payload}};
    for (const auto& [key, column] : markers.items()) {
      if (column.is_array()) column.push_back(row.value(key, json()));
    }
    markers["length"] = markers["name"].size();
  }

  int version;
  json profile;
};

json& payloads_of(json& profile) { return profile["threads"][0]["markers"]["data"]; }

std::string string_at(json& profile, const json& index) {
  return (profile.contains("shared") ? profile["shared"] : profile["threads"][0])["stringArray"].at(
      index.get<std::size_t>());
}

/// Also checks that nothing private is left, and that a second run changes nothing.
json scrubbed(const json& profile, const Arguments& flags = {"--scrub"}) {
  const Edited edited(profile, flags);
  const json result = edited.profile();
  const std::string bytes = read_bytes(edited.output);
  CHECK_THAT(bytes.substr(std::min(bytes.find("zq"), bytes.size()), 40), Catch::Matchers::Equals(""));
  CHECK(difference(result, json::parse(run_profilt(Arguments{edited.output} + flags).out)) == "[]");
  return result;
}

TEST_CASE("scrub: samples keep their functions, lines and weights, and the views agree with the file") {
  Sample sample(GENERATE(49, 58, 70, 75));
  sample.marker("Load 1: https://zq.example/", nullptr);
  sample.profile["libs"][0]["path"] = "/home/zq/bin/app";
  int count = 0;
  const auto move_files = [&](json& owner) {
    for (json& text : owner["stringArray"]) {
      if (text.get<std::string>().ends_with(".c"))
        text = (++count % 2 == 0 ? "https://zq.example/" : "/home/zq/") + text.get<std::string>() + "/a.c";
    }
  };
  if (sample.version >= 56) move_files(sample.profile["shared"]);
  for (std::size_t i = 0; sample.version < 56 && i < sample.profile["threads"].size(); ++i)
    move_files(sample.thread(i));
  REQUIRE(count > 0);
  CHECK_THAT(scrubbed(sample.profile)["libs"][0]["path"], Has(">/app"));

  const Edited edited(sample.profile, {"--scrub"});
  CHECK_THAT(edited.outcome.err,
             Has("--scrub removed directories, URLs") && Has("Left for you to read: the names of"));
  CHECK(run_profilt({"folded", edited.output}).out == run_profilt({"folded", edited.input}).out);
  for (const char* key : {"function", "line", "thread"})
    CHECK(top_of(edited.output, {"--by", key}) == top_of(edited.input, {"--by", key, "--scrub"}));
  CHECK(top_of(edited.output, {"--by", "line"})["functions"].size() ==
        top_of(edited.input, {"--by", "line"})["functions"].size());
}

TEST_CASE("scrub: a recording can be symbolicated afterwards") {
  const TempDir dir;
  const std::string raw = testdata("demo-samply-v49.json.gz");
  REQUIRE(run_profilt({raw, "-o", dir / "p.json", "--scrub", "--no-symbolicate"}).status == 0);
  const std::string folded = run_profilt({"folded", dir / "p.json", "--symbol-dir", testdata("")}).out;
  CHECK_THAT(folded, Has("demo::Hasher::feed"));
  CHECK(folded == run_profilt({"folded", raw}).out);
}

TEST_CASE("scrub: both sides of a comparison get the same numbers") {
  const TempDir dir;
  const std::string old = dir.write("old.txt", "f (/zq/a/x.py:1) 1\nf (/zq/b/x.py:1) 5\n");
  const std::string fresh = dir.write("new.txt", "f (/zq/b/x.py:1) 6\n");
  CHECK(run_profilt({"folded", fresh, "--base", old, "--scrub"}).out ==
        "f (<dir 1>/x.py:1) 1 0\nf (<dir 2>/x.py:1) 5 6\n");
}

TEST_CASE("scrub: a payload keeps its numbers and known words, and the user can vouch for the rest") {
  Sample sample(GENERATE(49, 70));
  sample.schema("Query", R"([{"key":"sql","format":"unique-string"},{"key":"note","format":"string"},
    {"key":"rows","format":"integer"},{"key":"db","format":"file-path"},{"key":"flow","format":"flow-id"}])");
  const json query{{"type", "Query"},
                   {"sql", sample.string("Kept")},
                   {"note", "slow at /zq/a.db today"},
                   {"rows", 3},
                   {"db", "zq.db"},
                   {"flow", sample.string("7f3a")},
                   {"cost", 2.5}};
  sample.marker("Kept", query);
  sample.marker("Other", query);
  sample.marker("Load 1: https://zq.example/",
                {{"type", "Network"}, {"id", 1}, {"URI", "zq"}, {"status", "STATUS_STOP"}});
  sample.marker("Preference Read", {{"type", "PreferenceRead"}, {"prefType", "Int"}, {"prefValue", 1234}});
  sample.marker(
      "GCMinor",
      json::parse(
          R"({"type":"GCMinor","nursery":{"status":"complete","phase_times":{"Total":4},"zq":"zq","payroll":{"zq":1}}})"));
  sample.marker("Screen",
                {{"type", "CompositorScreenshot"}, {"url", sample.string("zq")}, {"windowID", "1"}});

  json plain = scrubbed(sample.profile);
  const json payloads = payloads_of(plain);
  REQUIRE(payloads.size() == 5);
  CHECK(string_at(plain, payloads[0]["sql"]) == "<removed>");
  CHECK(string_at(plain, payloads[0]["flow"]) == "7f3a");
  CHECK(string_at(plain, plain["threads"][0]["markers"]["name"][0]) == "Kept");
  CHECK(std::pair(payloads[0]["note"], payloads[0]["rows"]) == std::pair<json, json>("<removed>", 3));
  CHECK(payloads[0]["<key 1>"] == 2.5);
  CHECK(payloads[2] == json{{"type", "Network"}, {"id", 1}, {"URI", "<URL>"}, {"status", "STATUS_STOP"}});
  CHECK(payloads[3] == json{{"type", "PreferenceRead"}, {"prefType", "Int"}});
  CHECK(payloads[4]["nursery"] == json::parse(R"({"status":"complete","phase_times":{"Total":4}})"));
  CHECK(plain["threads"][0]["markers"]["endTime"] == json(5, 7));

  for (const std::string vouched : {"^Kept$", "^Query$"}) {
    json kept =
        scrubbed(sample.profile, {"--scrub", "--scrub-keep", vouched, "--merge-threads", "--upgrade"});
    const json& first = payloads_of(kept)[0];
    CHECK(string_at(kept, first["sql"]) == "Kept");
    CHECK(std::pair(first["note"], first["cost"]) == std::pair<json, json>("slow at <path> today", 2.5));
    CHECK((string_at(kept, payloads_of(kept)[1]["sql"]) == "Kept") == (vouched == "^Query$"));
  }
  CHECK_THAT(Edited(sample.profile, {"--scrub", "--scrub-keep", "absent"}).outcome.err,
             Has("matched no marker"));
}

TEST_CASE(
    "scrub: a process keeps its program's name, and a thread its own unless it repeats a command line") {
  const auto [line, program] = GENERATE(table<std::string, std::string>({
      {"Rscript zq.R zq", "Rscript"},
      {R"(KEY=zq MORE="a zq" node app.js)", "node"},
      {"sshd: zq@pts/0", "sshd"},
      {"/home/zq/venv/bin/python3 zq/run.py", "python3"},
      {R"("C:\Users\zq a\tool.exe" zq)", "tool.exe"},
      {R"(C:\Users\zq a\tool.exe zq)", "tool.exe"},
      {"/Users/zq a/tool", "<removed>"},
      {"Big App --user zq", "Big App"},
      {"Isolated Web Content", "Isolated Web Content"},
      {"kworker/0:1", "kworker/0:1"},
  }));
  Sample sample;
  sample.profile["libs"][0]["name"] = "Big App";
  sample.profile["meta"]["product"] = line + " on zq (perf version 6.1)";
  sample.thread().update({{"name", line}, {"processName", line}});
  sample.marker(line + " (pid: 1, tid: 100)", nullptr);
  json result = scrubbed(sample.profile);
  for (const json& name :
       {result["meta"]["product"], result["threads"][0]["name"], result["threads"][0]["processName"]})
    CHECK(name == program);

  const TempDir dir;
  const std::string path = dir.write("run 1.json", sample.profile.dump());
  REQUIRE(run_profilt({"merge", path, dir.write("b.json", sample.profile.dump()), "-o", dir / "all.json"})
              .status == 0);
  CHECK(scrubbed(json::parse(read_bytes(dir / "all.json")))["threads"][0]["processName"] ==
        "run_1: " + program);
}

TEST_CASE("scrub: threads' own names stay, whatever the host or the program is called") {
  Sample sample;
  sample.profile["meta"]["product"] = "app on vm (perf version 6.1)";
  sample.thread()["processName"] = "app --key zq 1234";
  for (const auto& [name, expected] : {std::pair("VM Thread", "VM Thread"),
                                       {"app worker 3", "app worker 3"},
                                       {"I/O pool - 2", "I/O pool - 2"},
                                       {"app --key zq 12", "app"},
                                       {"cc -o zq", "cc"},
                                       {"app zq.csv", "app"}}) {
    sample.thread()["name"] = name;
    CHECK(scrubbed(sample.profile)["threads"][0]["name"] == expected);
  }
}

TEST_CASE("scrub: private windows and extensions go, from files and from views") {
  Sample sample(GENERATE(49, 70, 75));
  sample.profile["pages"] =
      json::parse(R"([{"tabID":1,"innerWindowID":77,"url":"zq","isPrivateBrowsing":true},
                                            {"tabID":2,"innerWindowID":78,"url":"https://zq.example/","favicon":"zq"}])");
  sample.marker("zq", {{"type", "UserTiming"}, {"innerWindowID", 77}});
  sample.marker("zq", {{"type", "Network"}, {"id", 1}, {"isPrivateBrowsing", true}});
  sample.marker("Public", {{"type", "UserTiming"}, {"innerWindowID", 78}});
  json& tables = sample.tables();
  const std::size_t secret = sample.string("zq");
  for (std::size_t frame = 0; frame < tables["frameTable"]["length"]; ++frame) {
    json& name = tables["funcTable"]["name"][tables["frameTable"]["func"][frame].get<std::size_t>()];
    if (sample.strings()[name.get<std::size_t>()] == "f1") name = secret;
    if (name == secret) tables["frameTable"]["innerWindowID"][frame] = 77;
  }
  tables["resourceTable"]["type"][0] = 2;
  tables["resourceTable"]["name"][0] = sample.string(R"(Extension "zq" (ID: zq@ext.example))");
  sample.profile["threads"].push_back(sample.thread());
  sample.profile["threads"].back().update({{"isPrivateBrowsing", true}, {"name", "zq"}, {"tid", 900}});

  json result = scrubbed(sample.profile);
  CHECK(result["pages"] == json::parse(R"([{"tabID":2,"innerWindowID":78,"url":"<URL>"}])"));
  CHECK(payloads_of(result).size() == 1);
  CHECK(result["threads"][0]["samples"]["length"] == sample.thread()["samples"]["length"]);
  CHECK_THAT(result.dump(), Has("<extension 1>"));

  const TempDir dir;
  dir.write("p.json", sample.profile.dump());
  for (const std::string view :
       {"profilt folded p.json @", "profilt top p.json --by thread --json @", "profilt top p.json --by lib @",
        "profilt export p.json --format pprof -o - @ | gzip -d",
        "profilt report p.json -o out @ && cat out/*"}) {
    CAPTURE(view);
    const auto with = [&](const char* flag) {
      return run_shell(dir, std::string(view).replace(view.find('@'), 1, flag)).out;
    };
    CHECK(with("").find(view.starts_with("profilt report") ? "\"zq\"" : "zq") != std::string::npos);
    CHECK(with("--scrub").find(view.starts_with("profilt report") ? "\"zq" : "zq") == std::string::npos);
  }

  for (json& thread : sample.profile["threads"]) thread["isPrivateBrowsing"] = true;
  CHECK_THAT(Edited(sample.profile, {"--scrub"}).outcome.err, Has("would leave nothing"));
}

TEST_CASE("scrub: escapes, spacing, repeated keys and misshapen members hide nothing") {
  Sample sample(49);
  sample.marker("Note", "zq");
  sample.thread(1)["markers"] = json::parse(R"({"length":0,"data":[{"name":"zq"}]})");
  sample.thread(2)["processName"] = {"zq"};
  sample.strings()[sample.tables()["funcTable"]["name"][0].get<std::size_t>()] = {"zq"};
  sample.profile["shared"] = {{"symbolsOfStrings", {"zq"}}};
  sample.profile["libs"][0]["path"] = "/home/zq/app";
  std::string text = sample.profile.dump(1);
  text.replace(text.find("/zq/"), 4, R"(\/\u007aq\u002f)");
  text.insert(text.find("\"processType\"", text.find("\"threads\"")), R"("n\u0061me":"zq","name":"main",)");
  for (const std::string& input : {text, R"({"zq":"zq","profile":)" + text + '}'}) {
    const Outcome outcome = run_profilt({"-", "--scrub"}, input);
    CHECK_THAT(json::parse(outcome.out).dump(), !Has("zq") && Has("<dir 1>/app"));
    CHECK_THAT(outcome.out, !Has("zq"));
  }
}

TEST_CASE("scrub: the manual names every member whose text can stay") {
  const std::string manual = read_bytes(testdata("../docs/sharing.md"));

  std::set<std::string> keys;
  const std::function<void(const KnownMember&)> collect = [&](const KnownMember& owner) {
    for (const KnownMember& member : owner.members) {
      if (member.form) keys.insert(member.key);
      collect(member);
    }
  };
  collect(built_in_members());
  for (const auto& [type, fields] : built_in_fields()) collect(fields);
  REQUIRE(keys.size() > 30);
  for (const std::string& key : keys) CHECK_THAT(manual, Has('`' + key + '`'));
}

TEST_CASE("redacting replaces matches in any text, key or id, but not the format's own words") {
  Sample sample(GENERATE(49, 70));
  sample.profile["meta"]["arguments"] = "--key zq1";
  sample.profile["zq1"] = {{"zq2", "/home/ann"}};
  sample.schema("zq1", R"([{"key":"zq1","format":"unique-string"},{"key":"zq2","format":"integer"}])");
  sample.marker("Environment",
                {{"type", "zq1"}, {"zq1", sample.string("a zq3")}, {"zq2", 123456}, {"pid", "zq2"}});
  sample.thread(0)["pid"] = "zq1";
  sample.profile["threads"].push_back(sample.thread());
  sample.profile["threads"].back()["pid"] = "zq2";
  json result = scrubbed(sample.profile, {"--redact", "zq[0-9]"});
  CHECK(result["meta"]["arguments"] == "--key █");
  CHECK_THAT(result.dump(), Has("/home/ann"));
  const json& schema = result["meta"]["markerSchema"].back();
  const json& fields = schema[sample.version < 55 ? "data" : "fields"];
  json payload = payloads_of(result)[0];
  CHECK(payload["type"] == schema["name"]);
  CHECK(string_at(result, payload[fields[0]["key"].get<std::string>()]) == "a █");
  CHECK(payload[fields[1]["key"].get<std::string>()] == 123456);
  CHECK(payload["pid"] == result["threads"].back()["pid"]);
  CHECK(payload["pid"] != result["threads"][0]["pid"]);

  const Edited everything(generate_profile(1, 70), {"--redact", "[a-zA-Z0-9]+"});
  CHECK(top_of(everything.output)["total"] == top_of(everything.input)["total"]);
  CHECK(everything.profile()["threads"][0]["samples"]["weightType"] == "samples");
}

TEST_CASE(
    "a merge into format 72 or later gives extensions' ids the field that the viewer's sanitiser removes") {
  Sample sample(GENERATE(49, 70));
  const bool is_indexed = GENERATE(false, true);
  sample.schema("Text", is_indexed ? R"([{"key":"name","format":"unique-string"}])"
                                   : R"([{"key":"name","format":"string"}])");
  for (const auto& [name, text] : {std::pair("ExtensionParent", "a@ext, api_call: tabs.query"),
                                   {"Note", "b@ext, api_call: x"},
                                   {"Extension Suspend", "onLoad by c@ext (id)"},
                                   {"ExtensionChild", "other"}})
    sample.marker(name, {{"type", "Text"}, {"name", is_indexed ? json(sample.string(text)) : json(text)}});
  const TempDir dir;
  const Outcome merged = run_profilt({"merge", dir.write("a.json", sample.profile.dump()),
                                      dir.write("b.json", generate_profile(2, 75).dump()), "-o", "-"});
  json result = json::parse(merged.out);
  const json payloads = payloads_of(result);
  CHECK(payloads[0] ==
        json{{"type", "ExtensionText"}, {"name", "api_call: tabs.query"}, {"extensionId", "a@ext"}});
  CHECK(payloads[2] == json{{"type", "ExtensionText"}, {"name", "onLoad"}, {"extensionId", "c@ext (id)"}});
  for (const std::size_t row : {1U, 3U}) CHECK(payloads[row]["type"] == "Text");
  CHECK_THAT(result["shared"]["stringArray"].dump(), !Has("a@ext") && !Has("c@ext"));
  CHECK_THAT(result["meta"]["markerSchema"].dump(),
             Has(R"("containsPII":["extension-id"],"format":"string","key":"extensionId")"));
}

}  // namespace
}  // namespace profilt::test
