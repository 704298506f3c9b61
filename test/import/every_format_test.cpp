// What must hold whatever the format of the input.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// A file of each format, below "in".
Arguments write_archive(const TempDir& dir) {
  Arguments paths{
      dir.write("in/stacks.txt", "main;l_A_b;_Z3addii 3\nmain;l_A_b 2\nmain;lean_inc_heartbeat 1\nidle 4\n"),
      dir.write("in/llvmprof.out", read_bytes(testdata("llvmprof/path-two-runs.out"))),
      dir.write("in/gprof.txt", read_bytes(testdata("gprof/l-b-L.txt")))};
  for (const auto& file : std::filesystem::directory_iterator(testdata("formats")))
    paths.push_back(dir.write("in/" + file.path().filename().string(), read_bytes(file.path())));
  std::ranges::sort(paths);
  return paths;
}

/// A file does not say which roots were hidden, and which were lost.
json counted_part(json top) {
  top.erase("cut_off");
  for (json& row : top["functions"]) row.erase("total_is_lower_bound");
  return top;
}

TEST_CASE("top of any format's rewritten file equals top of the original with those options") {
  const TempDir dir;
  const json selections = json::parse(
      R"([["--focus","[an2]"], ["--ignore","^[a-f].*[^e-z]$"], ["--hide","^[mso]|3"], ["--hide-runtime"],
                                          ["--thread","[eV]|gprof"], ["--range","1ms..50ms"], ["--raw"], ["--hide-system"]])");
  const json edits = json::parse(
      R"([["--minify"], ["--upgrade"], ["--merge-threads"], ["--no-markers"], ["--max-size","1M"]])");
  unsigned number = 0;
  for (const std::string& input : write_archive(dir)) {
    for (const unsigned seed : seeds(4)) {
      Dice dice(100 * seed + number);
      const auto some_of = [&](const json& choices) {
        Arguments flags;
        for (const json& choice : choices)
          flags = flags + (dice.one_in(4) ? choice.get<Arguments>() : Arguments());
        return flags;
      };
      const Arguments selection = some_of(selections);
      const Arguments flags = selection + some_of(edits);
      const std::string output = dir / (dice.one_in(3) ? "out.jslb" : "out.json.gz");
      const Outcome rewritten = run_profilt(Arguments{input, "-o", output} + flags);
      CAPTURE(input, fmt::format("{}", fmt::join(flags, " ")), rewritten.err);
      if (rewritten.status == 0) {
        CHECK(counted_part(top_of(output)) == counted_part(top_of(input, selection)));
        continue;
      }
      CHECK_THAT(rewritten.err, Has("leaves no sample") || Has("--range cannot apply"));
      const Outcome top = run_profilt(Arguments{"top", input, "--json"} + selection);
      CHECK((top.status == 1 || json::parse(top.out)["total"] == 0));
    }
    ++number;
  }
}

TEST_CASE("every format can be scrubbed and merged") {
  const TempDir dir;
  const std::string output = dir / "out.json";
  for (const std::string& input : write_archive(dir)) {
    CAPTURE(input);
    REQUIRE(run_profilt({"merge", input, input, "--scrub", "-o", output}).status == 0);
    CHECK(top_of(output)["total"] == 2 * top_of(input)["total"].get<double>());
    CHECK_THAT(read_bytes(output), !Has("/home/ann"));
  }
  const std::string samply = testdata("demo-viewer-v75.json");
  REQUIRE(run_profilt({"merge", samply, dir / "in/perf-script.txt", dir / "in/node.cpuprofile", "-o", output})
              .status == 0);
  CHECK_THAT(run_profilt({"folded", output}).out, Has("spin;inl ") && Has(";sum "));
}

TEST_CASE("a search converts every format, and names each file that it leaves out") {
  const TempDir dir;
  const Arguments inputs = write_archive(dir);
  dir.write("in/notes.txt", "run 1\nrun 2\n");
  dir.write("in/log", "started; attempt 1\nfailed; attempt 2\n");
  dir.write("in/table.csv", "a;1;2 3\nb;4;5 6\n");
  dir.write("in/old.zip", "PK\3\4");
  dir.write("in/counter.bin", std::string("\1\0\0\0", 4));
  const Outcome outcome = run_shell(dir, "profilt in --out-dir out && ls out | xargs");
  CHECK(outcome.out ==
        "chrome.json.gz go-cpu.pb.json.gz go-heap.pb.json.gz gprof.txt.json.gz llvmprof.out.json.gz "
        "node.cpuprofile.json.gz perf-script.txt.json.gz speedscope.json.gz stacks.txt.json.gz\n");
  CHECK_THAT(outcome.err,
             Has("Skipped in/notes.txt: it is in no format") && Has("Skipped in/old.zip: this is a zip"));
  CHECK(top_of(dir / "out/go-cpu.pb.json.gz") == top_of(dir / "in/go-cpu.pb.gz"));

  const std::size_t before = dir.files().size();
  CHECK(run_shell(dir, "profilt in && profilt in && gzip -t in/chrome-demangled.json.gz").status == 0);
  CHECK(dir.files().size() == before + inputs.size());
}

TEST_CASE("an import does not take the name of another file's result") {
  const TempDir dir;
  dir.write("in/a.folded", "main 1\n");
  CHECK(run_shell(dir,
                  "profilt import in/a.folded -o in/a.folded.json.gz && profilt in --out-dir out && ls out | "
                  "sort | xargs")
            .out == "a.folded-imported.json.gz a.folded.json.gz\n");
}

TEST_CASE("another tool's file is never replaced") {
  const TempDir dir;
  const std::string trace = gzipped(read_bytes(testdata("formats/chrome.json")));
  const std::string path = dir.write("trace.json.gz", trace);
  const auto [command, status] =
      GENERATE(std::pair("profilt . --in-place", 0), std::pair("profilt . --in-place --scrub", 1),
               std::pair("profilt trace.json.gz --in-place", 1),
               std::pair("profilt trace.json.gz -o trace.json.gz", 2));
  const Outcome outcome = run_shell(dir, command);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, Has("trace.json.gz") && Has("another tool's format"));
  CHECK((read_bytes(path) == trace));
}

}  // namespace
}  // namespace profilt::test
