// Where imported recordings meet the guard, comparisons and the scrubber.

#include "support/catch.h"
#include "support/editing.h"

namespace profilt::test {
namespace {

TEST_CASE("an imported recording replaces its own result, and no other's") {
  const TempDir dir;
  dir.write("a/x.folded", "a;b 1\n");
  dir.write("b/x.folded", "a;c 1\n");
  CHECK(
      run_shell(dir, "profilt a --out-dir out && profilt a --out-dir out --scrub && profilt a --out-dir out")
          .status == 0);
  CHECK_THAT(run_shell(dir, "profilt b --out-dir out").err, Has("in the way"));
  CHECK(run_shell(dir, "profilt folded out/*").out == "a;b 1\n");
}

TEST_CASE("a sidecar is an input too") {
  const TempDir dir;
  const std::string sidecar = read_bytes(testdata("demo-samply-v49.json.syms.json"));
  const std::string input = dir.write("p.json.gz", read_bytes(testdata("demo-samply-v49.json.gz")));
  CHECK(run_profilt({input, "-o", dir.write("p.json.syms.json", sidecar)}).status == 2);
  CHECK((read_bytes(dir / "p.json.syms.json") == sidecar));
}

TEST_CASE("an imported run and its sibling are one run, and have no wall time") {
  const TempDir dir;
  for (const char* name : {"old/1.folded", "old/2.folded"}) dir.write(name, "a;b 100\n");
  for (const char* name : {"new/1.folded", "new/2.folded"}) dir.write(name, "a;b 130\n");
  const std::string before = run_shell(dir, "profilt top new --base old").out;
  CHECK_THAT(before, Has("2 runs"));
  CHECK(run_shell(dir, "profilt old new && profilt top new --base old").out == before);
  const std::string pprof = testdata("formats/go-cpu.pb.gz");
  CHECK_THAT(run_profilt({"top", pprof, "--base", pprof}).out, !Has("Wall time"));
}

TEST_CASE("a scrub cuts py-spy's command lines, and leaves an import's title") {
  const std::string stacks = "process 42:\"python train.py --token hunter2\";main 5\n";
  CHECK(run_profilt({"folded", "-", "--scrub"}, stacks).out == "process 42:\"python\";main 5\n");
  CHECK_THAT(run_profilt({testdata("formats/go-cpu.pb.gz"), "--scrub"}).out, Has("pprof, cpu (ms)"));
}

TEST_CASE("a scrub keeps harmless symbols, and the names that it gave") {
  CHECK_THAT(run_profilt({testdata("lean.json.gz"), "--scrub"}).out, Has("\"lean_apply_2\""));
  nlohmann::json profile = nlohmann::json::parse(read_bytes(testdata("demo-viewer-v70.json")));
  for (nlohmann::json& thread : profile["threads"]) {
    thread.update({{"name", "<dir 1>/run.rb"}, {"isMainThread", true}});
    thread.erase("processName");
  }
  CHECK_THAT(Edited(profile, {"--scrub"}).profile()["threads"][0]["name"].get<std::string>(), Has("/run.rb"));
}

}  // namespace
}  // namespace profilt::test
