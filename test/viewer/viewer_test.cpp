// The Firefox Profiler loads what we write, in every layout, and counts in it what it counted in the input.

#include "support/real_viewer.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "profilt/demangle.h"
#include "support/loopback.h"
#include "support/profiles.h"
#include "support/raw_layouts.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Functions = std::vector<ViewerFunction>;

std::string rewritten(const std::string& input, const TempDir& dir, std::vector<std::string> options) {
  std::string output = dir / ("out-" + fs::path(input).filename().string());
  options.insert(options.end(), {input, "-o", output});
  const Outcome outcome = run_profilt(options);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  return output;
}

Functions demangled(Functions functions) {
  for (ViewerFunction& function : functions) function.name = ascii_only(demangle(function.name));
  std::sort(functions.begin(), functions.end());
  return functions;
}

std::map<std::string, double> self_by_library(const Functions& functions) {
  std::map<std::string, double> weights;
  for (const ViewerFunction& function : functions) weights[function.lib] += function.self;
  return weights;
}

void check_demangling(const std::string& input, bool checkable) {
  CAPTURE(input);
  const TempDir dir;
  const std::string output = rewritten(input, dir, {"--no-symbolicate"});
  const Functions before = viewer_top(input);
  CHECK_FALSE(before.empty());
  CHECK(viewer_top(output) == demangled(before));
  if (checkable) CHECK_THAT(reference_faults(output), Catch::Matchers::Equals(""));
}

TEST_CASE("viewer: demangling keeps the weights of our own recordings") {
  NEEDS_VIEWER();
  const std::string name = GENERATE(
      "demo-samply-v49.json.gz", "demo-viewer-v70.json", "demo-viewer-v70.jslb", "demo-viewer-v75.json",
      "lean-samply-v49.json.gz", "lean-viewer-v70.json.gz", "lean-viewer-v70.jslb", "lean-viewer-v70.jslb.gz",
      "lean-viewer-v75.json.gz", "lean-viewer-v75.jslb.gz");
  check_demangling(corpus("profiles/" + name), true);
}

TEST_CASE("viewer: demangling keeps the weights of other projects' profiles") {
  NEEDS_VIEWER();
  for (const std::string name : {"firefox-v58.json.gz", "ls-profile.json", "samply-macos-weights.json"}) {
    check_demangling(corpus("public/profiles/" + name), true);
  }
  // The checker of indexes knows neither the old layouts nor Vernier's tables without a length.
  for (const std::string name :
       {"firefox-59.json.gz", "firefox-61.json.gz", "gecko-mangled.json", "processed-1.json",
        "processed-2.json", "processed-3.json", "vernier-ruby.json.gz"}) {
    check_demangling(corpus("public/profiles/" + name), false);
  }
}

TEST_CASE("viewer: profiles that it rejects, with nothing to demangle, are copied") {
  NEEDS_VIEWER();
  const std::string input = corpus(GENERATE("public/profiles/gecko-1.json", "public/profiles/gecko-2.json"));
  const TempDir dir;
  CHECK_THROWS_WITH(viewer_top(input), Has("did not load"));
  CHECK(read_bytes(rewritten(input, dir, {})) == read_bytes(input));
}

TEST_CASE("viewer: symbolication with inlined calls gives its own result, in each layout") {
  NEEDS_VIEWER();
  const MockServer server(demo_symbols);
  const TempDir dir;
  const Functions expected = viewer_top(testdata("demo-viewer-v70.json"));
  std::vector<std::string> inputs{testdata("demo-samply-v49.json.gz")};
  for (const std::string version : {"v70", "v75"}) {
    const json raw = without_symbols(json::parse(read_bytes(testdata("demo-viewer-" + version + ".json"))));
    inputs.push_back(dir.write(version + ".json", raw.dump()));
    inputs.push_back(dir.write(version + ".jslb", as_slabs(raw)));
  }
  for (const std::string& input : inputs) {
    CAPTURE(input);
    REQUIRE(reference_faults(input).empty());
    for (const ViewerFunction& function : viewer_top(input)) REQUIRE(function.name.starts_with("0x"));
    const std::string output = rewritten(input, dir, {"--server", server.url() + "/token"});
    CHECK(viewer_top(output) == expected);
    CHECK_THAT(reference_faults(output), Catch::Matchers::Equals(""));
  }
}

TEST_CASE("viewer: a Lean recording symbolicated from its sidecar keeps its weights") {
  NEEDS_VIEWER();
  const TempDir dir;
  const std::string input = corpus("profiles/lean-samply-v49.json.gz");
  const std::string output = rewritten(input, dir, {"--lang", "jvm"});
  Functions ours = viewer_top(output);
  CHECK(self_by_library(ours) == self_by_library(viewer_top(input)));
  CHECK_THAT(reference_faults(output), Catch::Matchers::Equals(""));

  // What is found for the system's libraries depends on the machine.
  Functions expected = viewer_top(corpus("profiles/lean-viewer-v70.json.gz"));
  const auto is_not_lean = [](const ViewerFunction& function) { return !function.name.starts_with("l_"); };
  std::erase_if(ours, is_not_lean);
  std::erase_if(expected, is_not_lean);
  CHECK(expected.size() > 1000);
  CHECK(ours == expected);
}

TEST_CASE("viewer: an imported profile has the weights that top shows for the original") {
  NEEDS_VIEWER();
  const auto [name, scale] = GENERATE(table<std::string, double>(
      {{"gprof/plain-b.txt", 1000}, {"gprof/l-b-L.txt", 1000}, {"llvmprof/path-two-runs.out", 1}}));
  const TempDir dir;
  REQUIRE(run_profilt({"import", testdata(name), "-o", dir / "out.json"}).status == 0);
  const json top = json::parse(run_profilt({"top", testdata(name), "--json", "--limit", "0"}).out);
  std::map<std::string, double> difference;
  for (const json& row : top["functions"])
    difference[ascii_only(row["name"])] += row["self"].get<double>() * scale;
  for (const ViewerFunction& function : viewer_top(dir / "out.json"))
    difference[function.name] -= function.self;
  CHECK_FALSE(difference.empty());
  for (const auto& entry : difference) CHECK(entry.second == Approx(0).margin(1e-6));
  CHECK_THAT(reference_faults(dir / "out.json"), Catch::Matchers::Equals(""));
}

TEST_CASE("viewer: the checker of indexes sees faults inside JsonSlabs") {
  NEEDS_VIEWER();
  const TempDir dir;
  json profile = json::parse(read_bytes(testdata("demo-viewer-v75.json")));
  profile["shared"]["stringArray"].push_back("unused");
  CHECK_THAT(reference_faults(dir.write("p.jslb", as_slabs(profile))), Catch::Matchers::Equals(""));
  CHECK_THAT(reference_faults(dir / "p.jslb", true), Has("stringArray has unused rows"));
  profile["shared"]["stackTable"]["frame"][1] = 999;
  CHECK_THAT(reference_faults(dir.write("p.jslb", gzipped(as_slabs(profile)))), Has("stackTable.frame"));
}

}  // namespace
}  // namespace profilt::test
