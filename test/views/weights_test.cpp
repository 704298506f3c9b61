// What counts, and comparisons that must not pass by accident.

#include "support/catch.h"
#include "support/editing.h"

namespace profilt::test {
namespace {

using nlohmann::json;

json case_profile(const std::string& name) { return json::parse(read_bytes(testdata("cases/" + name))); }

/// "total: name self, ..." for the functions that have self weight.
std::string self_weights(const json& top) {
  std::string text = top["total"].dump() + ' ' + top["unit"].get<std::string>() + ':';
  for (const json& row : top["functions"]) {
    if (row["self"] != 0) text += ' ' + row["name"].get<std::string>() + ' ' + row["self"].dump();
  }
  return text;
}

std::string self_weights(const std::string& name, const Arguments& flags = {}) {
  return self_weights(top_of(testdata("cases/" + name), flags));
}

TEST_CASE("weights of threads, of allocations alone and of Lean's traces are the viewer's") {
  CHECK(self_weights("weights-two-threads.json", {}) == "51 samples: hash 33 parse 15 work 3");
  CHECK(self_weights("allocations-only.json", {}) == "4192 bytes: load_table 4096 make_node 96");
  CHECK_THAT(run_profilt({"top", testdata("cases/allocations-only.json"), "--weight", "samples"}).err,
             Has("only allocations"));
  const json trace = top_of(testdata("cases/lean-trace.json"), {"--weight", "samples"});
  CHECK(trace["functions"].size() == 16);
  CHECK_THAT(self_weights(trace), Has("ms: runFrontend 1266.5") && Has("Meta.realizeConst 76.2"));
}

TEST_CASE("in Lean's own trace, waiting is neither CPU time nor hot") {
  const std::string trace = testdata("cases/lean-trace.json");
  CHECK_THAT(self_weights(top_of(trace)), !Has("runFrontend") && Has("Meta.realizeConst 76.2"));
  CHECK_THAT(run_profilt({"top", trace}).err, Has("these are wall times"));
  CHECK_THAT(run_profilt({"top", trace, "--weight", "cpu"}).err, Has("records no CPU times"));
  CHECK(top_of(trace, {"--by", "thread"})["functions"][0]["cpu_ms"].is_null());
}

TEST_CASE("CPU times that are all 0 are none") {
  json profile = case_profile("weights-two-threads.json");
  profile["meta"]["sampleUnits"] = {{"threadCPUDelta", "ns"}};
  for (json& thread : profile["threads"])
    thread["samples"]["threadCPUDelta"] = json(thread["samples"]["weight"].size(), 0);
  CHECK_THAT(run_profilt({"top", "-", "--weight", "cpu"}, profile.dump()).err, Has("records no CPU times"));
}

TEST_CASE("releases do not cancel allocations") {
  json profile = case_profile("allocations-only.json");
  profile["threads"][0]["nativeAllocations"]["weight"][2] = -64;
  profile["threads"][0]["jsAllocations"] = {{"length", 1}, {"stack", {0}}, {"weight", {8}}, {"time", {1}}};
  const TempDir dir;
  CHECK(self_weights(top_of(dir.write("in.json", profile.dump()))) ==
        "4168 bytes: load_table 4096 make_node 64 main 8");
}

TEST_CASE("samples that are written again for each CPU count once") {
  const std::string once = "27 samples: measure 16 crunch 11";
  for (const Arguments& flags :
       std::vector<Arguments>{{}, {"--pid", "0"}, {"--thread", "^CPU$"}, {"--thread", "."}})
    CHECK(self_weights("per-cpu.json", flags) == once);
  const TempDir dir;
  const std::string input = testdata("cases/per-cpu.json");
  for (const char* edit : {"--minify", "--merge-threads"}) {
    REQUIRE(run_profilt({"merge", input, input, "-o", dir / "two.json", edit}).status == 0);
    CHECK(top_of(dir / "two.json")["total"] == 54);
    CHECK(top_of(dir / "two.json", {"--thread", "^CPU$"})["total"] == 54);
  }
  CHECK_THAT(run_profilt({"top", input, "--pid", "0"}).err, !Has("the filters keep"));
}

TEST_CASE("mostly idle samples get a note, and CPU time leaves them out") {
  json profile = case_profile("weights-two-threads.json");
  profile["meta"].update({{"interval", 1}, {"sampleUnits", {{"threadCPUDelta", "ns"}}}});
  const auto outcome = [&](const Arguments& flags) {
    return run_profilt(Arguments{"top", "-", "--json"} + flags, profile.dump());
  };
  CHECK_THAT(outcome({"--weight", "cpu"}).err, Has("records no CPU times"));
  CHECK_THAT(outcome({"--weight", "allocations"}).err, Has("records no allocations"));
  for (json& thread : profile["threads"]) {
    for (const json& weight : thread["samples"]["weight"])
      thread["samples"]["threadCPUDelta"].push_back(1e6 * weight.get<double>());
  }
  CHECK_THAT(outcome({}).err, !Has("idle"));
  for (json& thread : profile["threads"]) {
    json& deltas = thread["samples"]["threadCPUDelta"] = json(thread["samples"]["weight"].size(), 0);
    deltas[0] = &thread == &profile["threads"][0] ? 2.5e6 : 0;
  }
  CHECK_THAT(outcome({}).err, Has("of idle threads"));
  CHECK(json::parse(outcome({}).out)["total"] == 51);
  CHECK(outcome({"--weight", "cpu"}).err.empty());
  CHECK_THAT(self_weights(json::parse(outcome({"--weight", "cpu"}).out)), Has("2.5 ms: "));
}

Outcome gate(const std::string& base, const std::string& now, const Arguments& flags = {}) {
  const TempDir dir;
  return run_profilt(Arguments{"top", "-", "--base", dir.write("old", base), "--fail-over", "5"} + flags,
                     now);
}

TEST_CASE("the gate fails past its limit, for what the filters keep, and names the cause") {
  const std::string base = "m;a 1000\nm;b 1000\n";
  CHECK(gate("a 20000\n", "a 21000\n").status == 0);
  CHECK(gate("a 20000\n", "a 21001\n").status == 3);
  CHECK(gate(base, "m;a 10\n").status == 0);
  CHECK(gate(base, "m;a 1100\nm;b 900\n", {"--focus", "a"}).status == 3);

  const Outcome failed = gate(base, "m;a 1400\nm;b 10\nm;c 800\nm;d 1\n", {"--limit", "3"});
  CHECK_THAT(failed.err, Has("Failed: the total grew by 10.55%"));
  CHECK(failed.out.find(" c\n") < failed.out.find(" a\n"));
  CHECK_THAT(failed.out, Has(" ~+1 ") && !Has("~+400") && !Has(" b\n"));

  const json verdict = json::parse(gate(base, "m;a 1020\nm;b 1200\n", {"--json"}).out);
  CHECK(verdict["failed"] == true);
  CHECK(verdict["functions"][0]["self_is_noise"] == false);
  CHECK(verdict["functions"][1]["self_is_noise"] == true);
}

TEST_CASE("the gate cannot pass on nothing, or on unlike profiles") {
  const std::string samples = case_profile("weights-two-threads.json").dump();

  CHECK(gate(samples, samples).status == 0);
  for (const auto& [outcome, cause] : std::vector<std::pair<Outcome, std::string>>{
           {gate("a 1\n", "b 1\n", {"--focus", "a"}), "stdin: nothing in it counts"},
           {gate("a 1\n", "b 1\n", {"--focus", "b"}), "old: nothing in it counts"},

           {gate(read_bytes(testdata("llvmprof/path-two-runs.out")),
                 read_bytes(testdata("llvmprof/optedge-two-runs.out"))),
            "measures path counts"},
           {gate("a 51\n", samples), "an unknown rate"},
           {gate(samples, case_profile("allocations-only.json").dump()), "measures bytes"}}) {
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Has(cause));
  }
}

TEST_CASE("the gate cannot pass on threads that it cannot count") {
  json profile = case_profile("weights-two-threads.json");
  profile["meta"]["sampleUnits"] = {{"threadCPUDelta", "ns"}};
  for (json& thread : profile["threads"]) thread["samples"]["threadCPUDelta"] = thread["samples"]["weight"];
  const std::string timed = profile.dump();
  CHECK(gate(timed, timed, {"--weight", "cpu"}).status == 0);
  profile["threads"][1]["samples"].erase("threadCPUDelta");
  profile["threads"][1]["samples"]["weightType"] = "bytes";
  for (const auto& [weight, cause] :
       {std::pair("cpu", "have no CPU times"), {"samples", "it counts bytes"}}) {
    const Outcome outcome = gate(timed, profile.dump(), {"--weight", weight});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Has(cause) && Has("select the others"));
  }
}

TEST_CASE("growth from nothing has no percentage") {
  const TempDir dir;
  CHECK_THAT(run_profilt({"top", "-", "--base", dir.write("old", "m 0\n")}, "m 100\n").out,
             Has("+100 from the base's 0") && !Has("0.0%"));
}

TEST_CASE("filters see imported names as they are shown") {
  const Outcome outcome = run_profilt({"folded", "-", "--lang", "jvm", "--focus", "l_A_b"}, "m;l_A_b 3\n");
  CHECK(outcome.out == "m;l_A_b 3\n");
}

TEST_CASE("folded stacks of two profiles have both weights, and each stack once") {
  const TempDir dir;
  CHECK(run_profilt({"folded", "-", "--base", dir.write("old", "m;a 1\nm 2\nm;gone 3\nm;a 4\n")},
                    "m;new 7\nm;a 6\n")
            .out == "m;a 5 6\nm;gone 3 0\nm;new 0 7\nm 2 0\n");
}

}  // namespace
}  // namespace profilt::test
