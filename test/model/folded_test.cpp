// Folded stacks and perf.data as inputs.

#include "support/catch.h"
#include "support/editing.h"

namespace profilt::test {
namespace {

std::string refolded(const std::string& text) { return run_profilt({"folded", "-"}, text).out; }

TEST_CASE("folded stacks are read however they were saved") {
  for (const std::string& text :
       {std::string("m;f(a, b) 3\nm 2\n"), gzipped("m 2\nm;f(a, b) 1\nm;f(a, b) 2"),
        std::string("\xef\xbb\xbfm;f(a, b) 3\r\n\r\nm 2\r\n"), std::string("m;f(a, b)\t3 \rm;  2.0\r"),
        std::string("# from a profiler, run 2\n#\n  m; f(a, b) 003\nm 2\n")})
    CHECK(refolded(text) == "m;f(a, b) 3\nm 2\n");
}

TEST_CASE("folded frames that look like other things stay frames") {
  CHECK(refolded("{main};a 1\n") == "{main};a 1\n");
  CHECK(refolded("[unknown];l_A_b_[k];l_C_d 1\n") == "[unknown];A.b_[k];C.d 1\n");
  CHECK(refolded("thread 2 5\nb 1\n") == "b 1\nthread_2 5\n");
  CHECK(refolded(" 4\na;;\xff 1\n") == "(unnamed) 4\na;(unnamed);\uFFFD 1\n");
  std::string deep = "a";
  while (deep.size() < 3'000'000) deep += ";callee";
  CHECK(refolded(deep + " 1\n") == deep + " 1\n");
}

TEST_CASE("a malformed folded line is refused with its number") {
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{"a;b 1\r\n\r\na;c\r\n", "line 3 "},
                                                        {"My run\na;b 1\n", "line 1 "},
                                                        {"a;b 1\na;c 1,5\n", "line 2 "},
                                                        {"a;b 1\n17\n", "line 2 "},
                                                        {"a;b 1\na nan\n", "line 2 "},
                                                        {"a;b 1\na 1e999\n", "line 2 "},
                                                        {"a;b 1 2\na 0 3\n", "two weights"}}) {
    CAPTURE(text);
    const Outcome outcome = run_profilt({"top", "-"}, text);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Has(cause));
  }
}

TEST_CASE("a profile's folded stacks survive being read and imported") {
  const std::string stacks = run_profilt({"folded", testdata("lean.json.gz")}).out;
  REQUIRE(stacks.size() > 10'000);
  CHECK(refolded(stacks) == stacks);
  CHECK(refolded(run_profilt({"import", "-", "-o", "-"}, stacks).out) == stacks);
}

TEST_CASE("without samply, perf's data gets the command that converts it") {
  const TempDir dir;
  const std::string data = dir.write("Al's perf.data", "PERFILE2........");
  const Outcome outcome = run({"env", "PATH=" + dir.path(), profilt_binary(), "top", data});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err,
             Has("samply import --save-only -o profile.json.gz '" + dir / R"(Al'\''s perf.data')"));
}

TEST_CASE("perf's data counts as perf itself counts it", "[oracle]") {
  const TempDir dir;
  const std::string data = dir / "run.data";
  SKIP_UNLESS(installed("samply") && installed("perf") &&
                  run({"perf", "record", "-N", "-e", "cpu-clock:u", "-F", "1000", "-o", data, "--",
                       profilt_binary(), "top", testdata("lean.json.gz")})
                          .status == 0,
              "needs samply, and a perf that may record");
  const std::string samples = run({"perf", "script", "-i", data, "-F", "tid"}).out;
  const auto count = std::count(samples.begin(), samples.end(), '\n');
  REQUIRE(count > 0);
  const nlohmann::json top = top_of(data);
  CHECK(top["total"] == count);
  CHECK_THAT(top.dump(), Has("profilt::"));
  REQUIRE(run_profilt({"import", "-", "-o", dir / "out.json.gz"}, gzipped(read_bytes(data))).status == 0);
  CHECK(top_of(dir / "out.json.gz", {"--no-symbolicate"}) == top);
  CHECK_THAT(run_profilt({"top", "-"}, read_bytes(data).substr(0, 50)).err,
             Has("stdin: samply import failed"));
}

TEST_CASE("perf's other events, periods and containers cannot pass for time", "[oracle]") {
  const TempDir dir;
  const auto record = [&](const std::string& name, const std::string& options) {
    return run_shell(dir, "perf record -N " + options + " -- profilt " + testdata("lean.json.gz") +
                              " -o /dev/null >" + name + ".piped")
               .status == 0;
  };
  SKIP_UNLESS(installed("samply") && installed("perf") && record("time", "-e cpu-clock:u -F 1000 -o time"),
              "needs samply, and a perf that may record");
  REQUIRE(record("all", "-e page-faults:u -c 1 -o all"));
  REQUIRE(record("some", "-e page-faults:u -c 10 -o some"));
  const auto gate = [&](const std::string& now) {
    return run_shell(dir, "profilt top --base all --fail-over 5 " + now);
  };
  CHECK(gate("all").status == 0);
  CHECK_THAT(gate("some").err, Has("event 1:0x2, one in 1, but some measures") && Has("one in 10;"));
  CHECK_THAT(gate("time").err, Has("but time measures samples;"));

  REQUIRE(run_shell(dir, "profilt import all -o all.json && profilt import some -o some.json").status == 0);
  CHECK(gate("all.json").status == 0);
  CHECK_THAT(gate("some.json").err, Has("one in 10;"));
  CHECK_THAT(read_bytes(dir / "all.json"), Has(R"("intervalIsUnknown":true)") && !Has("threadCPUDelta"));
  CHECK_THAT(run_shell(dir, "profilt top all --weight cpu").err, Has("records no CPU times"));

  // Whether samply can read these depends on its version.
  REQUIRE(record("zipped", "-e page-faults:u -c 1 -z -o zipped"));
  REQUIRE(record("all", "-e page-faults:u -c 1 -o -"));
  for (const auto& [name, advice] : {std::pair("zipped", "without -z"), {"all.piped", "not a pipe"}}) {
    const Outcome outcome = run_profilt({"folded", dir / name});
    CHECK((outcome.status == 0 ? !outcome.out.empty() : outcome.err.find(advice) != std::string::npos));
  }
}

TEST_CASE("stacks with no usable weight are refused by number, and those too light to fold get a note") {
  CHECK_THAT(run_profilt({"top", "-"}, "main;a 1,234\nmain;b 1,002\n").err, Has("line 1 of these folded"));
  CHECK_THAT(run_profilt({"top", "-"}, "# hi\n").err, Has("this text is not a profile"));
  CHECK_THAT(run_profilt({"folded", "-"}, "a 0.0001\nb 1\n").err, Has("round to 0"));
}

}  // namespace
}  // namespace profilt::test
