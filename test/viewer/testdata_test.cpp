// The Firefox Profiler loads what we make of the files in testdata/, which needs no corpus.

#include <map>

#include "support/editing.h"
#include "support/real_viewer.h"

namespace profilt::test {
namespace {

using nlohmann::json;
using WeightsByName = std::map<std::string, std::pair<double, double>>;

void add(WeightsByName& weights, const json& name, const json& self, const json& total) {
  auto& [self_sum, total_sum] = weights[ascii_only(name)];
  self_sum += self.get<double>();
  total_sum += total.get<double>();
}

WeightsByName shown(const std::string& path) {
  const Viewer viewer(path);
  WeightsByName weights;
  for (const json list = json::parse(viewer.ask({"thread", "list", "--limit", "0", "--json"}));
       const json& thread : list["threads"]) {
    const json answer = json::parse(viewer.ask({"thread", "functions", "--thread", thread["threadHandle"],
                                                "--include-idle", "--limit", "0", "--json"}));
    for (const json& row : answer["functions"])
      add(weights, row["name"], row["selfSamples"], row["totalSamples"]);
  }
  return weights;
}

TEST_CASE("viewer: it shows what top does in each kind of file that we write") {
  SKIP_UNLESS(installed("profiler-cli"), "needs profiler-cli");
  const std::string command = GENERATE(
      "profilt demo-samply-v49.json.gz -o out", "profilt demo-samply-v49.json.gz --minify -o out.jslb",
      "profilt demo-viewer-v70.jslb --hide mix --scrub -o out",
      "profilt demo-viewer-v75.json --range 0.1..0.3 -o out.jslb",
      "profilt merge demo-samply-v49.json.gz demo-viewer-v70.json -o out.jslb",
      "profilt folded demo-viewer-v75.json | profilt - --focus mix -o out");
  CAPTURE(command);
  const TempDir dir;
  REQUIRE(run_shell(dir, "cp " + testdata("demo-*") + " . && " + command).status == 0);
  const std::string output = dir / command.substr(command.rfind(' ') + 1);
  WeightsByName expected;
  for (const json top = top_of(output, {"--no-symbolicate"}); const json& row : top["functions"])
    add(expected, row["name"], row["self"], row["total"]);
  CHECK(expected.size() > 3);
  CHECK(shown(output) == expected);
}

}  // namespace
}  // namespace profilt::test
