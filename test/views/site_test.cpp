#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/editing.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// Every file's name and contents.
std::string everything_in(const TempDir& dir) {
  std::string all;
  for (const std::string& name : dir.files()) all += name + '\n' + read_bytes(dir / name);
  return all;
}

TEST_CASE("a file gets a page if its source is found, or if it is asked for by name") {
  const TempDir out;
  const std::string profile = testdata("gprof/l-b-L.txt");
  const Outcome outcome =
      run_profilt({"report", profile, "-o", out.path(), "--source-dir", testdata("gprof/src/b")});
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.err, Has("4 of 5 sources not found"));
  CHECK(out.files() == Paths{"2-util.c.html", "index.html", "original.txt"});

  CHECK(read_bytes(out / "original.txt") == read_bytes(profile));
  CHECK_THAT(read_bytes(out / "2-util.c.html"), Has(R"("L7" style="--heat:1")"));

  run_profilt({"report", profile, "-o", out.path(), "--no-sources", "--files", "a/util"});
  CHECK_THAT(read_bytes(out / "3-util.c.html"), Has("not found") && Has(">6</a><td>0.10<"));

  for (const char* choice : {"sieve", "1"}) {
    const TempDir few;
    run_profilt(
        {"report", profile, "-o", few.path(), "--source-dir", testdata("gprof/src"), "--files", choice});
    CHECK(few.files() == Paths{"1-sieve.c.html", "index.html", "original.txt"});
  }
}

TEST_CASE("paths are relative to their source directory, and namesakes stay apart") {
  const std::string src = testdata("gprof/src");
  for (const Paths& directories : {Paths{src}, Paths{src + "/a", src + "/b", src}}) {
    const TempDir out;
    Paths arguments{"report", testdata("gprof/l-b-L.txt"), "-o", out.path()};
    for (const std::string& directory : directories)
      arguments.insert(arguments.end(), {"--source-dir", directory});
    REQUIRE(run_profilt(arguments).status == 0);
    CHECK_THAT(read_bytes(out / "1-sieve.c.html"), Has("<title>sieve.c "));
    CHECK_THAT(read_bytes(out / "2-util.c.html"), Has("<title>b/util.c "));
    CHECK_THAT(read_bytes(out / "3-util.c.html"), Has("<title>a/util.c "));
    CHECK_THAT(read_bytes(out / "2-util.c.html"), Has("It was recorded as") && Has("demo-c/b/util.c"));
    CHECK_THAT(everything_in(out), !Has("gprof/src"));
  }
}

TEST_CASE("a report says why it is empty, and holds nothing that the filters left out") {
  const TempDir out;
  const std::string profile = testdata("demo-viewer-v75.json");
  REQUIRE(run_profilt({"report", profile, "-o", out.path(), "--focus", "absent"}).status == 0);
  CHECK_THAT(everything_in(out),
             Has("The filters keep no samples: <code>--focus") && !Has("no line numbers"));
  run_profilt({"report", profile, "-o", out.path(), "--ignore", "double"});
  CHECK_THAT(everything_in(out), Has("\"mix\"") && !Has("feed(double)"));
}

TEST_CASE("scrubbing and redacting reach every file of a report") {
  const TempDir dir;
  dir.write("src/game.c", "// From /home/zelda/old.c, see https://intranet.test/x\nint sword;\n");
  const std::string profile =
      dir.write("gprof.txt",
                "% cumulative\n"
                "50.00 0.50 0.50 sword (/home/zelda/src/game.c:2 @ 1)\n"
                "30.00 0.80 0.30 shield (/home/zelda/lost/lost.c:2 @ 1)\n"
                "20.00 1.00 0.20 {lambda at /scratch/zelda/a.c} (/scratch/zelda/a.c:3 @ 1)\n");
  const auto report = [&](const TempDir& out, const Paths& options) {
    Paths arguments{"report",       profile,     "-o",      out.path(),
                    "--source-dir", dir / "src", "--focus", "/home/zelda/|shield|lambda"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Outcome outcome = run_profilt(arguments);
    REQUIRE(outcome.status == 0);
    return outcome.err;
  };
  const TempDir scrubbed;
  CHECK_THAT(report(scrubbed, {"--scrub"}),
             Has("--scrub removed directories") && Has("holds source files") && !Has("other files"));
  CHECK(scrubbed.files() == Paths{"1-game.c.html", "index.html"});
  CHECK_THAT(everything_in(scrubbed),
             !Has("zelda") && !Has("intranet") && Has("&gt;/lost.c") && Has("int sword;"));

  const TempDir redacted;
  CHECK_THAT(report(redacted, {"--redact", "zel+da", "--redact", "sword", "--base", profile}),
             Has("no copy"));
  CHECK_THAT(everything_in(redacted), !Has("zelda") && !Has("sword") && Has("shield") && Has("int █;"));

  const TempDir reused;
  report(reused, {});
  CHECK_THAT(everything_in(reused), Has("zelda"));
  reused.write("notes.txt", "");
  CHECK_THAT(report(reused, {"--scrub"}), Has("such as notes.txt, which are not scrubbed"));
  CHECK_THAT(everything_in(reused), !Has("zelda"));
}

TEST_CASE("a scrubbed report loses command lines") {
  auto profile = nlohmann::json::parse(read_bytes(testdata("demo-viewer-v75.json")));
  profile["threads"][1]["name"] = "demo --key trif";
  profile["threads"][1]["processName"] = "demo --key triforce";
  const TempDir out;
  REQUIRE(run_profilt({"report", "-", "-o", out.path()}, profile.dump()).status == 0);
  CHECK_THAT(everything_in(out), Has("triforce"));
  REQUIRE(run_profilt({"report", "-", "-o", out.path(), "--scrub"}, profile.dump()).status == 0);
  CHECK_THAT(everything_in(out), !Has("--key"));
}

TEST_CASE("a script's URL is shown whole, and is scrubbed") {
  const TempDir out;
  const std::string profile = testdata("cases/gecko-old-locations.json");
  CHECK_THAT(run_profilt({"top", profile, "--by", "file"}).out, Has("https://example.org/app.js"));
  REQUIRE(run_profilt({"report", profile, "-o", out.path(), "--scrub"}).status == 0);
  CHECK_THAT(everything_in(out), !Has("example.org"));
}

TEST_CASE("a report explains the runtime's costs only for Lean") {
  const TempDir out;
  REQUIRE(run_profilt({"report", testdata("lean.json.gz"), "-o", out.path()}).status == 0);
  CHECK_THAT(everything_in(out), Has(R"("costs":{)"));
  REQUIRE(run_profilt({"report", "-", "-o", out.path()}, "parse;malloc 30\n").status == 0);
  CHECK_THAT(everything_in(out), Has(R"("costs":null)"));
}

TEST_CASE("a report's warnings hold no directory, and nothing that was scrubbed or filtered out") {
  auto profile = nlohmann::json::parse(read_bytes(testdata("demo-viewer-v75.json")));
  for (auto& thread : profile["threads"]) thread["name"] = "demo --key trif";
  profile["threads"].push_back(profile["threads"].back());
  profile["threads"].back()["samples"]["weightType"] = "bytes";
  const TempDir out;
  const Paths mixed{"report", "-", "-o", out.path()};
  REQUIRE(run_profilt(mixed, profile.dump()).status == 0);
  CHECK_THAT(everything_in(out), Has("thread demo --key trif is left out"));
  REQUIRE(run_profilt(mixed + Paths{"--scrub"}, profile.dump()).status == 0);
  CHECK_THAT(everything_in(out), Has("thread demo is left out") && !Has("--key"));

  profile = nlohmann::json::parse(read_unzipped(testdata("demo-samply-v49.json.gz")));
  const Paths raw{"report", "-", "-o", out.path()};
  CHECK_THAT(run_profilt(raw, profile.dump()).err, Has("/home/user/demo/demo is missing"));
  CHECK_THAT(everything_in(out), Has("…/demo is missing") && !Has("/home/user"));
  CHECK_THAT(run_profilt(raw + Paths{"--hide", "^demo$"}, profile.dump()).err, Has("demo: resolved"));
  CHECK_THAT(everything_in(out), !Has("demo: resolved") && Has("left out has unresolved"));
}

TEST_CASE("a report refuses a base of another unit, and a bad expression") {
  const TempDir dir;
  const Paths report{profilt_binary(), "report", testdata("demo-viewer-v75.json"), "-o", dir / "out"};
  const auto status_with = [&](const std::string& option, const std::string& value) {
    Paths command = report;
    command.insert(command.end(), {option, value});
    return run(command).status;
  };
  CHECK(status_with("--base", testdata("gprof/l-b-L.txt")) == 1);
  CHECK(status_with("--redact", "(") == 2);
  CHECK(dir.files().empty());
}

}  // namespace
}  // namespace profilt::test
