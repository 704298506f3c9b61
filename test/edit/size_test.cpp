// --max-size, and what is said of sizes.

#include <algorithm>
#include <filesystem>
#include <map>

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int kRows = 3000;

/// Its first thread has many samples, and as many markers of random lengths.
json long_profile(int version) {
  json profile = generate_profile(1, version);
  json& thread = profile["threads"][0];
  json& samples = thread["samples"] = {{"length", kRows}, {"weight", nullptr}, {"weightType", "samples"}};
  json& markers = thread["markers"] = {{"length", kRows}};
  Dice dice(1);
  for (int row = 0; row < kRows; ++row) {
    samples["stack"].push_back(dice.below(10));
    samples["time"].push_back(row + dice.below(1000) / 1024.0);
    samples["threadCPUDelta"].push_back(dice.below(1000));
    const json marker{{"name", 0},  {"category", 0},    {"data", nullptr},
                      {"phase", 1}, {"startTime", row}, {"endTime", row + 4 + dice.below(50)}};
    for (const auto& [column, value] : marker.items()) markers[column].push_back(value);
  }
  return profile;
}

std::map<json, std::pair<double, double>> weight_and_cpu_by_thread(const json& profile) {
  std::map<json, std::pair<double, double>> sums;
  for (const json& thread : profile["threads"]) {
    const json& samples = thread["samples"];
    for (std::size_t row = 0; row < samples["length"]; ++row) {
      auto& [weight, cpu] = sums[thread["tid"]];
      if (!samples["stack"][row].is_null())
        weight += samples["weight"].is_null() ? 1 : samples["weight"][row].get<double>();
      cpu += samples["threadCPUDelta"][row].get<double>();
    }
  }
  return sums;
}

std::vector<int> durations(const json& markers) {
  std::vector<int> all(markers["length"].get<std::size_t>());
  for (std::size_t row = 0; row < all.size(); ++row)
    all[row] = markers["endTime"][row].get<int>() - markers["startTime"][row].get<int>();
  std::sort(all.begin(), all.end(), std::greater());
  return all;
}

TEST_CASE("a size limit gives up markers before samples, keeps totals, and uses most of the limit") {
  const json profile = long_profile(GENERATE(49, 75));
  const std::string name = GENERATE("out.json", "out.json.gz");
  const auto whole =
      static_cast<double>(fs::file_size(Edited(profile, {"--upgrade", "--level", "9"}, name).output));
  for (const double share : {1.0, 0.9, 0.7, 0.4, 0.2}) {
    const auto limit = static_cast<std::uintmax_t>(share * whole);
    const Edited edited(profile, {"--max-size", std::to_string(limit)}, name);
    CAPTURE(name, share, edited.outcome.err);
    const json after = edited.profile();
    CHECK(fs::file_size(edited.output) <= limit);
    CHECK(fs::file_size(edited.output) >= limit * 7 / 10);
    CHECK(weight_and_cpu_by_thread(after) == weight_and_cpu_by_thread(profile));

    const json& thread = after["threads"][0];
    std::vector<int> longest = durations(profile["threads"][0]["markers"]);
    longest.resize(thread["markers"]["length"]);
    CHECK((durations(thread["markers"]) == longest));
    const bool thinned = thread["samples"]["length"] < kRows;
    CHECK((longest.size() == kRows) == (share == 1));
    CHECK((!thinned || longest.empty()));
    CHECK(thinned == (edited.outcome.err.find("thinned to") != std::string::npos));
    CHECK((share < 1) == (edited.outcome.err.find("stripped of") != std::string::npos));

    const std::string bytes = read_bytes(edited.output);
    CHECK_THAT(run_profilt({edited.output, "--in-place", "--max-size", std::to_string(limit)}).err,
               Has("Nothing to change"));
    CHECK((read_bytes(edited.output) == bytes));
  }
}

TEST_CASE("thinning keeps each sign's total, a counter's sum, and allocations with their releases") {
  json profile = long_profile(70);
  json& thread = profile["threads"][0];
  json& allocations = thread["nativeAllocations"] = {{"length", kRows}, {"weightType", "bytes"}};
  json counter{{"length", kRows}};
  for (int row = 0; row < kRows; ++row) {
    thread["samples"]["weight"].push_back(row % 2 == 0 ? 3 : -2);
    const int block = row / 2;
    const json allocation{{"time", row},
                          {"stack", 0},
                          {"memoryAddress", 64 * block},
                          {"weight", (row % 2 == 0 ? 1 : -1) * (8 + block % 9)}};
    for (const auto& [column, value] : allocation.items()) allocations[column].push_back(value);
    counter["time"].push_back(row);
    counter["count"].push_back(row % 7);
  }
  profile["counters"] = json::array({{{"mainThreadIndex", 0}, {"pid", "1"}, {"samples", counter}}});
  const Edited edited(profile, {"--max-size", "20k"});
  CHECK_THAT(edited.outcome.err, Has("of its 3000 allocations") && Has("its counters likewise"));
  const auto sums = [&](const json& whole, const char* pointer) {
    std::array<double, 2> by_sign{};
    for (const double value : whole[json::json_pointer(pointer)]) by_sign[value < 0 ? 1 : 0] += value;
    return by_sign;
  };
  const json after = edited.profile();
  for (const char* pointer : {"/threads/0/samples/weight", "/counters/0/samples/count"})
    CHECK(sums(after, pointer) == sums(profile, pointer));
  const auto [allocated, released] = sums(after, "/threads/0/nativeAllocations/weight");
  CHECK(allocated == -released);
  CHECK(allocated == Approx(sums(profile, "/threads/0/nativeAllocations/weight")[0]).epsilon(0.01));
}

TEST_CASE("a size limit keeps the version of a profile that fits, and fails if nothing can") {
  const json profile = long_profile(49);
  CHECK(Edited(profile, {"--max-size", "1M"}).profile() == Edited(profile, {"--minify"}).profile());
  const Edited edited(profile, {"--max-size", "1k"});
  CHECK(edited.outcome.status == 1);
  CHECK_THAT(edited.outcome.err, Has("cannot be made to fit 1000 bytes"));
  CHECK(edited.dir.files() == Arguments{"in.json"});
}

TEST_CASE("a dry run gives the sizes and losses of the real one") {
  const Arguments flags = GENERATE(Arguments{"--json"}, Arguments{"--json", "--tid", "100", "--no-markers"},
                                   Arguments{"--json", "--max-size", "9k"});
  const json profile = long_profile(49);
  const Edited real(profile, flags, "out.json.gz");
  const Edited dry(profile, flags + Arguments{"--dry-run"}, "out.json.gz");
  const json said = json::parse(real.outcome.out);
  CHECK(said["bytes_before"] == fs::file_size(real.input));
  CHECK(said["bytes_after"] == fs::file_size(real.output));
  for (const char* key : {"samples", "markers"}) {
    int dropped = 0;
    for (const json& thread : profile["threads"]) dropped += thread[key]["length"].get<int>();
    for (const json written = real.profile(); const json& thread : written["threads"])
      dropped -= thread[key]["length"].get<int>();
    CHECK(said["dropped"][key] == dropped);
  }
  const json foreseen = json::parse(dry.outcome.out);
  CHECK(foreseen["dropped"] == said["dropped"]);
  CHECK(foreseen["bytes_after"].get<double>() == Approx(said["bytes_after"].get<double>()).epsilon(0.002));
  CHECK(dry.dir.files() == Arguments{"in.json"});
}

TEST_CASE("in place, a file is compressed as well as it was, and again only if a level shrinks it") {
  const TempDir dir;
  const std::string original = gzipped(long_profile(49).dump());
  const std::string path = dir.write("a.json.gz", original);
  dir.write("notes.txt", "");
  CHECK_THAT(run_profilt({dir.path(), "--in-place"}).err,
             Has("1 rewritten, 0 unchanged, 1 skipped, 0 failed; "));
  CHECK(fs::file_size(path) < original.size() * 104 / 100);

  REQUIRE(run_profilt({path, "-o", path}).status == 0);
  const std::uintmax_t quick = fs::file_size(path);
  const auto status = [&](const Arguments& flags) {
    return json::parse(run_profilt(Arguments{path, "--in-place", "--json"} + flags).out)["status"];
  };
  CHECK(status({}) == "unchanged");
  CHECK(status({"--level", "9"}) == "rewritten");
  CHECK(fs::file_size(path) < quick);
  CHECK(status({"--level", "9"}) == "unchanged");
  CHECK(status({"--level", "1"}) == "unchanged");
}

}  // namespace
}  // namespace profilt::test
