// The views against the numbers of the Firefox Profiler and of llvmprof-reader.

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/editing.h"
#include "support/real_viewer.h"
#include "support/run.h"

namespace profilt::test {
namespace {

using nlohmann::json;

void check_against_viewer(const std::string& profile, const std::string& expected) {
  CAPTURE(profile);
  // The viewer leaves Lean's names mangled.
  json top = json::parse(run_profilt({"top", profile, "--json", "--limit", "0", "--lang", "jvm"}).out);
  for (json& row : top["functions"]) {
    for (const char* place : {"file", "line", "site", "total_is_lower_bound"}) row.erase(place);
  }
  const json viewer = json::parse(read_unzipped(expected));
  CHECK(std::multiset<json>(top["functions"].begin(), top["functions"].end()) ==
        std::multiset<json>(viewer.begin(), viewer.end()));

  std::istringstream lines(run_profilt({"folded", profile}).out);
  long sum = 0;
  for (std::string line; std::getline(lines, line);) sum += std::stol(line.substr(line.rfind(' ')));
  for (const json& function : viewer) sum -= function["self"].get<long>();
  CHECK(sum == 0);
}

TEST_CASE("top and folded count as the viewer does") {
  for (const char* name : {"demo-viewer-v70.json", "demo-viewer-v70.jslb", "demo-viewer-v75.json"}) {
    check_against_viewer(testdata(name), testdata("demo-functions.expected.json"));
  }
}

TEST_CASE("top and folded count Lean profiles as the viewer does") {
  NEEDS_CORPUS();
  for (const std::string layout : {"v70.json.gz", "v70.jslb", "v75.json.gz", "v75.jslb.gz"}) {
    check_against_viewer(corpus("profiles/lean-viewer-" + layout),
                         corpus("profiles/lean-functions.expected.json.gz"));
  }
}

TEST_CASE("top counts other programs' profiles as the viewer does", "[viewer]") {
  NEEDS_VIEWER();
  std::vector<std::string> paths{testdata("cases/gecko-old-locations.json")};
  for (const auto& file : std::filesystem::directory_iterator(corpus("public/profiles"))) {
    // The viewer refuses these, whose libraries have no offset.
    if (file.path().filename() != "gecko-1.json" && file.path().filename() != "gecko-2.json")
      paths.push_back(file.path());
  }
  for (const std::string& path : paths) {
    CAPTURE(path);
    CHECK(as_in_viewer(top_of(path, {"--lang", "d", "--no-symbolicate"})) == viewer_top(path));
  }
}

/// Puts a packet of ours in the form of expected.json, which abridges long traces.
json as_in_corpus(json packet, const json& expected) {
  packet.erase("kind");
  if (!packet.contains("values")) return packet;
  std::uint64_t sum = 0;
  json& values = packet["values"];
  for (json& value : values) {
    if (value.is_null()) value = UINT32_MAX;
    sum += value.get<std::uint64_t>();
  }
  if (!expected.contains("first")) return packet;
  const json first(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(expected["first"].size()));
  return {{"type", packet["type"]}, {"count", values.size()}, {"first", first}, {"sum", sum}};
}

TEST_CASE("paths agrees with every decoded llvmprof file and listing") {
  NEEDS_CORPUS();
  const json files = json::parse(read_bytes(corpus("llvmprof/expected.json")));
  for (const auto& file : files.items()) {
    const json& expected = file.value();
    std::filesystem::path path = corpus("llvmprof/files/" + file.key());
    CAPTURE(path);
    const Outcome outcome = run_profilt({"paths", path, "--json"});
    if (!expected["error"].is_null()) {
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, Has(expected["error"].get<std::string>()));
      continue;
    }
    json packets = json::parse(outcome.out)["packets"];
    for (std::size_t i = 0; i < packets.size(); ++i)
      packets[i] = as_in_corpus(packets[i], expected["packets"].at(i));
    CHECK(packets == expected["packets"]);

    const std::string listing = run_profilt({"paths", path}).out;
    if (exists(path.replace_extension("listing.txt"))) CHECK(listing == read_bytes(path));
  }
}

}  // namespace
}  // namespace profilt::test
