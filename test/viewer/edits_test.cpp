// The Firefox Profiler loads each kind of edited profile, and shows in it what it should.

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/real_viewer.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Up to format 55 the viewer joins symbols that print alike, so names stay mangled.
const Arguments kSameNames{"--no-symbolicate", "--lang", "jvm"};

std::string edited(const std::string& input, const TempDir& dir, const Arguments& flags) {
  std::string output = dir / fs::path(input).filename().string();
  const Outcome outcome = run_profilt(Arguments{input, "-o", output} + kSameNames + flags);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  return output;
}

void check_weights(const std::string& input, const Arguments& select, const Arguments& edit) {
  CAPTURE(input, select, edit);
  const TempDir dir;
  const std::string output = edited(input, dir, select + edit);
  CHECK(viewer_top(output) == as_in_viewer(top_of(input, kSameNames + select)));
  // The checker of indexes needs a length in each table, which Vernier does not write.
  if (input.find("vernier") == std::string::npos)
    CHECK_THAT(reference_faults(output, true), Catch::Matchers::Equals(""));
}

TEST_CASE("viewer: recordings that are cut, cleaned and merged keep their weights") {
  NEEDS_VIEWER();
  const std::string input = corpus(GENERATE(
      "profiles/demo-samply-v49.json.gz", "profiles/demo-viewer-v70.jslb", "profiles/lean-viewer-v75.jslb.gz",
      "public/profiles/firefox-v58.json.gz", "public/profiles/ls-profile.json",
      "public/profiles/samply-macos-weights.json", "public/profiles/vernier-ruby.json.gz"));
  check_weights(input, {"--range", "1ms..", "--hide-runtime"}, {"--merge-threads", "--min-marker", "1ms"});
  check_weights(input, {}, {"--upgrade", "--no-markers"});
}

TEST_CASE("viewer: a scrubbed recording keeps its weights, its counters and its markers") {
  NEEDS_VIEWER();
  const TempDir dir;
  json with_counter = json::parse(read_unzipped(corpus("public/profiles/firefox-v58.json.gz")));
  with_counter["counters"] =
      json::parse(R"([{"name":"malloc","category":"Memory","description":"","mainThreadIndex":0,
    "samples":{"length":3,"time":[1,2,3],"count":[5,7,-2],"number":[1,1,1]}}])");
  with_counter["counters"][0]["pid"] = with_counter["threads"][0]["pid"];
  // Many of its names hold URLs.
  const std::string firefox = corpus("profiles/firefox-157-gecko.json.gz");
  const auto shown = [](const std::string& path, bool with_names) {
    const Viewer viewer(path);
    json figures = json::parse(viewer.ask({"counter", "list", "--json"}))["counters"];
    for (json& counter : figures) {
      for (const char* key : {"etld1", "processName"}) {
        if (!with_names) counter.erase(key);
      }
    }
    for (const json threads = json::parse(viewer.ask({"thread", "list", "--json"}));
         const json& thread : threads.at("threads"))
      figures.push_back(thread.at("markerCount"));
    for (const ViewerFunction& function : viewer_top(path))
      figures.push_back({with_names ? function.name : "", function.self, function.total});
    std::sort(figures.begin(), figures.end());
    return figures;
  };
  for (const std::string& input :
       {corpus("profiles/demo-samply-v49.json.gz"), corpus("profiles/cpython-v57.json.gz"), firefox,
        corpus("public/profiles/vernier-ruby.json.gz"), dir.write("in/firefox.json", with_counter.dump())}) {
    CAPTURE(input);
    const json before = shown(edited(input, dir, {"--minify"}), input != firefox);
    CHECK(difference(before, shown(edited(input, dir, {"--scrub"}), input != firefox)) == "[]");
  }
}

TEST_CASE("viewer: a recording that was scrubbed and thinned keeps its total") {
  NEEDS_VIEWER();
  const std::string input = corpus("profiles/lean-samply-v49.json.gz");
  const TempDir dir;
  const std::string output = edited(input, dir, {"--scrub", "--max-size", "60k"});
  double total = 0;
  for (const ViewerFunction& function : viewer_top(output)) total += function.self;
  CHECK(total == top_of(input, kSameNames)["total"]);
  CHECK_THAT(reference_faults(output, true), Catch::Matchers::Equals(""));
  CHECK(read_unzipped(output).find("/home/") == std::string::npos);
}

TEST_CASE("viewer: a range keeps what the viewer's zoom shows", "[viewer]") {
  NEEDS_VIEWER();
  for (const char* name :
       {"profiles/lean-samply-v49.json.gz", "profiles/demo-viewer-v75.json",
        "public/profiles/samply-macos-weights.json", "public/profiles/firefox-v58.json.gz"}) {
    const std::string input = corpus(name);
    const json thread = top_of(input, {"--by", "thread"})["functions"][0];
    const double span = thread["to_ms"].get<double>() - thread["from_ms"].get<double>();
    const std::string from = std::to_string(thread["from_ms"].get<double>() + 0.23 * span) + "ms";
    const std::string to = std::to_string(thread["from_ms"].get<double>() + 0.993 * span) + "ms";
    CAPTURE(input, thread, from, to);

    const Viewer viewer(input);
    std::string handle;
    for (const json list = json::parse(viewer.ask({"thread", "list", "--limit", "0", "--json"}));
         const json& each : list["threads"]) {
      if (each["tid"] == thread["tid"] || thread["tid"] == each["tid"].dump()) handle = each["threadHandle"];
    }
    (void)viewer.ask({"zoom", "push", fmt::format("{},{}", from, to)});
    json shown = json::parse(
        viewer.ask({"thread", "functions", "--thread", handle, "--include-idle", "--limit", "0", "--json"}));
    for (json& row : shown["functions"])
      row.update({{"lib", row["library"]}, {"self", row["selfSamples"]}, {"total", row["totalSamples"]}});
    CHECK_FALSE(shown["functions"].empty());
    CHECK(as_in_viewer(shown) ==
          as_in_viewer(top_of(input, kSameNames + Arguments{"--tid", thread["tid"], "--range",
                                                            fmt::format("{}..{}", from, to)})));
  }
}

/// Handles and indexes are the viewer's own numbers.
void forget_numbering(json& answer) {
  if (answer.is_object()) {
    for (const char* key : {"context", "threadHandle", "threadIndex", "mainThreadIndex", "mainThreadHandle",
                            "functionHandle", "functionIndex", "funcIndex"})
      answer.erase(key);
  }
  if (!answer.is_structured()) return;
  for (json& part : answer) forget_numbering(part);
}

json shown(const std::string& path) {
  const Viewer viewer(path);
  const auto ask = [&](const Arguments& query) {
    return json::parse(viewer.ask(query + Arguments{"--json"}));
  };
  std::string all;
  for (const json list = ask({"thread", "list", "--limit", "0"}); const json& thread : list["threads"])
    all += (all.empty() ? "" : ",") + thread["threadHandle"].get<std::string>();
  json answers{
      {"categories", ask({"thread", "samples", "--include-idle", "--thread", all})["categoryBreakdown"]},
      {"markers", ask({"thread", "markers", "--list", "--limit", "0", "--thread", all})["flatMarkers"]},
      {"counters", ask({"counter", "list"})["counters"]}};
  forget_numbering(answers);
  // The page takes these from its translations, and only the command shows the file's own.
  for (json& counter : answers["counters"]) {
    for (json& row : counter["stats"]) row.erase("label");
  }
  return answers;
}

TEST_CASE("viewer: an upgraded profile has the categories, markers and counters of the original") {
  NEEDS_VIEWER();
  const TempDir dir;
  Arguments inputs{corpus("public/profiles/firefox-v58.json.gz"),
                   corpus("public/profiles/vernier-ruby.json.gz"),
                   corpus("profiles/lean-samply-v49.json.gz")};
  for (const int version : {41, 49, 56})
    inputs.push_back(
        dir.write("generated/" + std::to_string(version) + ".json", generate_profile(1, version).dump()));
  for (const std::string& input : inputs) {
    CAPTURE(input);
    const json before = shown(input);
    CHECK_FALSE(before["markers"].empty());
    CHECK_FALSE(before["categories"]["categories"].empty());
    CHECK(difference(before, shown(edited(input, dir, {"--upgrade"}))) == "[]");
  }
}

}  // namespace
}  // namespace profilt::test
