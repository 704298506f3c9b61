#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "cli/info_text.h"
#include "cli/short_name.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/sampled_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

json info_of(const std::string& path, const Arguments& flags = {}) {
  const Outcome outcome = run_profilt(Arguments{"info", path, "--json"} + flags);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  return json::parse(outcome.out);
}

double sum_of(const json& items, const char* member = nullptr) {
  double sum = 0;
  for (const json& item : items) sum += (member != nullptr ? item[member] : item).get<double>();
  return sum;
}

void check_fits_screen(const std::string& text) {
  std::istringstream lines(text);
  CAPTURE(text);
  CHECK(std::ranges::count(text, '\n') <= 24);
  for (std::string line; std::getline(lines, line);)
    CHECK((cli::width_of(line) <= 80 || line.starts_with("  profilt")));
}

TEST_CASE("only what Gecko recorded is said to be its") {
  NEEDS_CORPUS();
  for (const char* name : {"profiles/firefox-157-gecko.json.gz", "public/profiles/firefox-59.json.gz"})
    CHECK(info_of(corpus(name))["recorder"] == "the Gecko profiler");
  CHECK(info_of(corpus("public/formats/gecko-simpleperf.json"))["recorder"].is_null());
}

TEST_CASE("info names every format, fits a screen, and has top's weights") {
  const auto [file, format, version, has_times] = GENERATE(table<std::string, std::string, json, bool>(
      {{"demo-samply-v49.json.gz", "processed", 49, true},
       {"demo-viewer-v70.jslb", "processed", 70, true},
       {"cases/allocations-only.json", "processed", 49, true},
       {"cases/gecko-two-processes.json", "gecko", 27, true},
       {"formats/go-cpu.pb.gz", "pprof", nullptr, false},
       {"formats/node.cpuprofile", "cpuprofile", nullptr, true},
       {"formats/chrome.json", "chrome", nullptr, true},
       {"formats/perf-script.txt", "perf-script", nullptr, true},
       {"gprof/plain-b.txt", "gprof", nullptr, false},
       {"llvmprof/path-two-runs.out", "llvmprof", nullptr, false}}));
  CAPTURE(file);
  const json info = info_of(testdata(file));
  CHECK(info["format"] == format);
  CHECK(info["version"] == version);
  CHECK(info["duration_ms"].is_number() == has_times);
  CHECK(info["bytes"] == std::filesystem::file_size(testdata(file)));
  const double total = top_of(testdata(file))["total"];
  CHECK(info["total"].get<double>() == Approx(total));
  CHECK(sum_of(info["by_thread"], "weight") == Approx(total));
  CHECK(sum_of(info["by_library"], "weight") == Approx(total));
  check_fits_screen(run_profilt({"info", testdata(file)}).out);
}

TEST_CASE("info counts what a file has, and what an edit with its options would keep") {
  for (const int version : kLayouts) {
    const json profile = generate_profile(static_cast<unsigned>(version), version);
    const Arguments flags =
        version % 2 == 0 ? Arguments{"--range", "2ms..9ms"} : Arguments{"--pid", "1", "--focus", "f"};
    const Edited edited(profile, flags);
    CAPTURE(version, edited.outcome.err);
    const json whole = info_of(edited.input);
    std::size_t markers = 0;
    for (const json& thread : profile["threads"]) markers += thread["markers"]["length"].get<std::size_t>();
    CHECK(whole["markers"] == markers);
    CHECK(whole["threads"] == profile["threads"].size());
    CHECK(sum_of(whole["parts"]) == static_cast<double>(profile.dump().size()));
    const json selected = info_of(edited.input, flags);
    const json written = info_of(edited.output);
    for (const char* member : {"samples", "markers", "total"}) CHECK(selected[member] == written[member]);
  }
}

TEST_CASE("info shows when a function ran, in the units of --range") {
  const TempDir dir;
  const std::string input = dir.write(
      "p.json", sampled_profile({{"main;load", 20}, {"main;parse", 10}, {"main;load", 15}}, 100).dump());
  const std::string command = "profilt info p.json --focus parse";
  const std::string indent(30, ' ');
  CHECK_THAT(run_shell(dir, "LC_ALL=C.UTF-8 " + command).out,
             Has("10 of 45 samples, 10 Hz, over 4.5s") && Has("--range 2s..2.901s") &&
                 Has("100.0% main 1" + std::string(37, ' ') + "██████████\n" + indent +
                     "|0s       |1s       |2s       |3s       |4s\n"));
  CHECK_THAT(run_shell(dir, "LC_ALL=C " + command).out, Has(" ##########\n"));
  CHECK(top_of(input, {"--range", "2s..2.901s"})["total"] == 10);
  CHECK_THAT(run_shell(dir, "profilt info p.json --range 3s..3.4s").out, Has("|3s       |3.1s"));
  CHECK_THAT(run_profilt({"info", input, "--focus", "nothing"}).err, Has("leaves no sample"));
}

TEST_CASE("info's command drops the markers that are most of a file") {
  json profile = sampled_profile({{"main", 1}});
  json& thread = profile["threads"][0];
  thread["stringArray"].push_back("it's (big)");
  const std::size_t big = thread["stringArray"].size() - 1;
  for (std::size_t row = 0; row < 300; ++row) {
    const bool is_big = row % 3 == 0;
    const json cells{{"name", is_big ? big : 0},
                     {"phase", 0},
                     {"startTime", 0},
                     {"endTime", nullptr},
                     {"category", 0},
                     {"data", {{"text", std::string(is_big ? 12'000 : 1, 'x')}}}};
    for (const auto& cell : cells.items()) thread["markers"][cell.key()].push_back(cell.value());
  }
  thread["markers"]["length"] = 300;
  const TempDir dir;
  dir.write("a b.json", profile.dump());
  CHECK_THAT(run_shell(dir, "profilt info 'a b.json'").out, Has("100    1.2 MB  it's (big)\n"));
  REQUIRE(run_shell(dir, "profilt info 'a b.json' | tail -1 | bash").status == 0);
  CHECK(info_of(dir / "small.json.gz")["markers"] == 200);
}

TEST_CASE("info counts unresolved addresses as a rewrite does") {
  const TempDir dir;
  const std::string input = dir.write("raw.json.gz", read_bytes(testdata("demo-samply-v49.json.gz")));
  const json rewritten = json::parse(run_profilt({input, "--json", "--dry-run"}).out);
  CHECK(rewritten["unresolved"] > 0);
  CHECK(info_of(input)["unresolved"] == rewritten["unresolved"]);
  CHECK_THAT(run_profilt({"info", input}).out, Has("no names") && Has("--symbol-dir"));
}

TEST_CASE("info gives several inputs a line each, and goes on past a bad one") {
  const TempDir dir;
  dir.write("runs/a.json", sampled_profile({{"main", 7}}).dump());
  dir.write("runs/deep/b.pb.gz", read_bytes(testdata("formats/go-cpu.pb.gz")));
  dir.write("runs/notes.txt", "nothing to see\n");
  dir.write("runs/image.png", "\x89PNG\r\n");
  dir.write("empty/notes.txt", "");
  const Outcome listed =
      run_shell(dir, "profilt info missing.json runs - | tr -s ' ' | cut -d' ' -f1,2,5-", "a;b 3\n");
  CHECK_THAT(listed.out,
             Has("processed 49 7ms 1 7 0 0 runs/a.json\npprof") && Has("b.pb.gz\nfolded") && !Has("notes"));
  CHECK_THAT(listed.err, Has("missing.json") && !Has("image"));
  CHECK(run_shell(dir, "profilt info runs --json | wc -l | tr -d ' '").out == "2\n");
  CHECK(run_shell(dir, "profilt info missing.json runs").status == 1);
  CHECK_THAT(run_shell(dir, "profilt info empty").err, Has("no profile is in it"));
}

TEST_CASE("info keeps a profile's text as text, and has colour only on a terminal") {
  json profile = sampled_profile({{"main", 3}});
  const std::string hostile = "\x1b[2J" + std::string(200, 'x');
  profile["meta"]["product"] = profile["threads"][0]["name"] = profile["threads"][0]["stringArray"][0] =
      hostile;
  const TempDir dir;
  const std::string input = dir.write("\x1b.json", profile.dump());
  for (const Arguments& more : {Arguments{}, Arguments{"--json"}, Arguments{input}})
    CHECK_THAT(run_profilt(Arguments{"info", input} + more).out, !Has("\x1b"));
  check_fits_screen(run_profilt({"info", input}).out);
  CHECK_THAT(cli::overview_screen({.format = "folded", .parts = {{"stacks", 1}}}, {.has_colour = true}),
             Has("\x1b[1mFormat\x1b[0m"));
}

TEST_CASE("info names the markers that fill a recording of Firefox") {
  NEEDS_CORPUS();
  const std::string text = run_profilt({"info", corpus("profiles/firefox-157-gecko.json.gz")}).out;
  CHECK_THAT(text, Has("gecko 36") && Has("--drop-markers '^(Preference Read|IPC)$'"));
  check_fits_screen(text);
}

}  // namespace
}  // namespace profilt::test
