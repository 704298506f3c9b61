// Comparisons of repeated runs, of different rates and of different checkouts.

#include "support/catch.h"
#include "support/editing.h"
#include "support/sampled_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

struct Sides {
  Sides(const json& base_profile, const json& profile)
      : base(dir.write("old.json", base_profile.dump())), now(dir.write("new.json", profile.dump())) {}

  /// A run for each weight of `f`.
  Sides(const std::vector<int>& base_runs, const std::vector<int>& runs)
      : base(dir / "old"), now(dir / "new") {
    for (const auto& [side, weights] : {std::pair("old/", base_runs), {"new/", runs}}) {
      for (std::size_t run = 0; run < weights.size(); ++run)
        dir.write(side + std::to_string(run),
                  "main;steady 1000\nmain;f " + std::to_string(weights[run]) + '\n');
    }
  }

  [[nodiscard]] Outcome top(const Arguments& flags = {}) const {
    return run_profilt(Arguments{"top", now, "--base", base} + flags);
  }
  [[nodiscard]] Outcome gate() const { return top({"--fail-over", "5"}); }
  [[nodiscard]] json figures(const Arguments& flags = {}) const {
    return top_of(now, Arguments{"--base", base} + flags);
  }

  /// Each change in self weight, with its file.
  [[nodiscard]] std::string changes(const Arguments& flags = {}) const {
    std::string text;
    for (const json all = figures(flags); const json& row : all["functions"]) {
      if (row["self"] != 0)
        text +=
            row["self"].dump() + ' ' + (row["file"].is_null() ? "-" : row["file"].get<std::string>()) + ' ';
    }
    return text;
  }

  TempDir dir;
  std::string base;
  std::string now;
};

using RunWeights = std::vector<int>;

TEST_CASE("repeated runs are compared by their medians, and fail only if their ranks differ") {
  const Sides slower(RunWeights{1000, 1100, 900, 1050, 950}, RunWeights{1400, 1500, 9000, 1300, 1450, 1350});
  const json figures = slower.figures();
  CHECK(figures["total"] == 2425);
  CHECK(figures["base_total_range"] == json{1900, 2100});
  CHECK(json{figures["runs"], figures["base_runs"]} == json{6, 5});
  CHECK(figures["p_value"].get<double>() == Approx(1.0 / 462));
  CHECK(slower.gate().status == 3);

  const Sides clear(RunWeights{1000, 1100, 900, 1050, 950}, RunWeights{1400, 1500, 1300, 1450, 1350});
  const json first = clear.figures()["functions"][0];
  CHECK(json{first["name"], first["self"], first["self_is_noise"], first["self_range"]} ==
        json{"f", 400, false, {1300, 1500}});
  CHECK_THAT(clear.top().out, Has("1000 ±10%  1400  ±7%") && Has("Medians of 5 runs"));

  const Outcome noisy =
      Sides(RunWeights{1000, 1500, 900, 1400, 950}, RunWeights{1300, 920, 1450, 980, 1350}).gate();
  CHECK(noisy.status == 0);
  CHECK_THAT(noisy.err, Has("grew by 15.00%, over the limit of 5%, but the runs vary as much"));
  CHECK_THAT(noisy.out, Has("~+300"));
  CHECK(Sides(RunWeights{1000, 1001, 1002, 1003}, RunWeights{1050, 1051, 1052, 1053}).gate().status == 0);
}

TEST_CASE("too few runs are said to be, with how many would do") {
  const Sides few(RunWeights{1000, 1001, 1002}, RunWeights{2000, 2001, 2002});
  CHECK(few.gate().status == 0);
  CHECK_THAT(few.gate().err, Has("Undecided") && Has("4 on each side would do"));
  CHECK(few.figures()["too_few_runs"] == true);
  CHECK_THAT(run_profilt({"top", few.now + "/0", "--base", few.base}).out,
             Has("1 run and the base's 3 are too few"));
  CHECK(Sides(RunWeights{1000}, RunWeights{2000}).gate().status == 3);
}

TEST_CASE("only profiles count as runs, and a damaged one is an error") {
  const Sides sides(RunWeights{1, 2}, RunWeights{1, 2});
  for (const char* name : {"old/README", "old/.hidden", "old/below/0", "old/0.syms.json"})
    sides.dir.write(name, "Some words\n");
  sides.dir.write("old/settings.json", "{}");
  CHECK(sides.figures()["base_runs"] == 2);
  CHECK_THAT(sides.top().err, Has("README: not a profile"));
  CHECK(run_shell(sides.dir, "profilt top new --base old >> old/1").status != 0);
  CHECK_THAT(run_profilt({"top", sides.now, "--base", sides.base + "/below"}).err,
             Has("no profile is directly in it"));
  CHECK_THAT(run_profilt({"top", sides.now}).err, Has("is a directory"));
  sides.dir.write("old/2", sampled_profile({{"f", 9}}).dump().substr(0, 200));
  CHECK(sides.top().status == 1);
}

TEST_CASE("with one run a side, growth within sampling noise passes, and noise is marked without a gate") {
  const Sides sides(sampled_profile({{"f", 100}}), sampled_profile({{"f", 120}}));
  CHECK(sides.gate().status == 0);
  CHECK_THAT(sides.gate().err, Has("but within sampling noise") && Has("One run a side cannot show"));
  CHECK_THAT(sides.top().out, Has("~+20 ") && Has("~ marks"));
}

TEST_CASE("a thinned profile is as noisy as the samples that it has left") {
  const TempDir dir;
  const std::string original = testdata("lean.json.gz");
  REQUIRE(run_profilt({original, "--max-size", "30k", "-o", dir / "thin.json.gz"}).status == 0);
  const json rows = top_of(dir / "thin.json.gz", {"--base", original})["functions"];
  REQUIRE(rows.size() > 100);
  CHECK(std::ranges::none_of(
      rows, [](const json& row) { return row["self"] != 0 && row["self_is_noise"] == false; }));

  // Rows that hold the totals of all samples are no sign of thinning.
  json totals = sampled_profile({{"a", 1}, {"b", 1}, {"c", 1}, {"d", 1}, {"e", 1}});
  totals["threads"][0]["samples"]["weight"] = json(std::size_t{5}, 1000);
  json slower = totals;
  slower["threads"][0]["samples"]["weight"][0] = 1500;
  CHECK(Sides(totals, slower).gate().status == 3);
}

TEST_CASE("different rates are compared in time, in every view") {
  const Sides same(sampled_profile({{"main;f", 800}}), sampled_profile({{"main;f", 400}}, 2));
  CHECK(same.figures()["functions"].empty());
  CHECK(same.figures()["unit"] == "ms");
  CHECK(same.gate().status == 0);
  CHECK(run_profilt({"folded", same.now, "--base", same.base}).out == "main;f 800 800\n");
  REQUIRE(run_profilt({"report", same.now, "--base", same.base, "-o", same.dir / "out"}).status == 0);
  CHECK_THAT(read_bytes(same.dir / "out/index.html"), Has(R"("unit":"ms")"));
  CHECK(Sides(sampled_profile({{"main;f", 800}}), sampled_profile({{"main;f", 600}}, 2)).gate().status == 3);
}

TEST_CASE("a sleep shows as wall time, even after the last sample") {
  const json awake = sampled_profile({{"f", 1000}});
  json sleepy = awake;
  sleepy["threads"][0]["unregisterTime"] = 4000;
  const Sides sides(awake, sleepy);
  CHECK(sides.figures()["duration_ms"] == 4000);
  CHECK_THAT(sides.gate().out, Has("Wall time 4.000 s, +300.0% from the base's 1.000 s"));
  CHECK_THAT(sides.gate().err, Has("Passed") && Has("The wall time grew by 300.0%"));
}

TEST_CASE("namesakes in different files stay apart, wherever the checkout is") {
  const auto in = [](const std::string& root, int a, int b) {
    const std::string main = "main@" + root + "main.c;churn@" + root;
    SampledStacks stacks{{main + "a/util.c", a}, {main + "b/util.c", b}};
    std::erase_if(stacks, [](const auto& stack) { return stack.second == 0; });
    return sampled_profile(stacks);
  };
  for (const std::string root : {"/x/", "/ci/job/y/", ""}) {
    const Sides sides(in("/x/", 100, 300), in(root, 350, 100));
    const std::string expected =
        std::string("250 ").append(root).append("a/util.c -200 ").append(root).append("b/util.c ");
    for (const char* by : {"function", "declaration", "line", "file"})
      CHECK(sides.changes({"--by", by}) == expected);
    CHECK_THAT(sides.top().out, Has("churn in a/util.c\n") && Has("churn in b/util.c\n"));
  }
  CHECK(Sides(in("/x/", 0, 200), in("/x/", 250, 0)).changes() == "250 /x/a/util.c -200 /x/b/util.c ");
  CHECK(Sides(in("/x/", 100, 200), in("/y/", 0, 200)).changes() == "-100 /x/a/util.c ");
}

TEST_CASE("a function stays paired when its lines or its file change, or when one side has no files") {
  json lower = sampled_profile({{"f@/x/f.c", 30}});
  lower["threads"][0]["funcTable"]["lineNumber"] = {40};
  lower["threads"][0]["frameTable"]["line"] = {41};
  for (const json& now : {lower, sampled_profile({{"f@/y/f.c", 30}}), sampled_profile({{"f@/x/g.c", 30}}),
                          sampled_profile({{"f", 30}})})
    CHECK(Sides(sampled_profile({{"f@/x/f.c", 30}}), now).changes().empty());
  CHECK(Sides(sampled_profile({{"f@/x/f.c", 10}, {"f@/x/g.c", 20}}), sampled_profile({{"f", 30}}))
            .changes()
            .empty());
}

TEST_CASE("a line of Lean stays paired when its declaration moves") {
  const json base = sampled_profile({{"l_A_f@/x/A.lean", 30}});
  json lower = sampled_profile({{"l_A_f@/x/A.lean", 30}});
  lower["threads"][0]["frameTable"]["line"] = {7};
  CHECK(Sides(base, lower).changes({"--by", "line"}).empty());
}

TEST_CASE("a real recording's wall time has the sleep before its first sample", "[oracle]") {
  const TempDir dir;
  dir.write(
      "late.c",
      "#include <unistd.h>\nint main(void) { usleep(400000); for (volatile int i = 0; i < 50000000; i++); }");
  SKIP_UNLESS(
      installed("samply") && installed("perf") &&
          run_shell(dir, "cc late.c -o late && perf record -N -e cpu-clock:u -F 200 -o late.data ./late")
                  .status == 0,
      "needs samply, and a perf that may record");
  // Its lines are "SECONDS: EVENT", from the exec to the exit.
  const double expected = std::stod(run_shell(dir, R"(perf script -i late.data -F time --show-task-events |
      awk '/exec:/ { start = $1 } /EXIT/ { print 1000 * ($1 - start) }')")
                                        .out);
  REQUIRE(expected > 400);
  CHECK(top_of(dir / "late.data", {"--base", dir / "late.data"})["duration_ms"].get<double>() ==
        Approx(expected).margin(16));
}

TEST_CASE("a comparison lists what grew or what shrank, and the runtime's costs") {
  const Sides sides(
      sampled_profile({{"l_A_f@f.c;lean_copy_expand_array", 10}, {"l_A_g@g.c;lean_free_object", 90}}),
      sampled_profile({{"l_A_f@f.c;lean_copy_expand_array", 70}, {"l_A_g@g.c;lean_free_object", 50}}));
  CHECK(sides.changes({"--hide-runtime", "--only", "grew"}) == "60 f.c ");
  CHECK(sides.changes({"--hide-runtime", "--only", "shrank"}) == "-40 g.c ");
  const json rows = sides.figures({"--costs"})["functions"];
  CHECK(json{rows[0]["costs"]["copy"], rows[1]["costs"]["free"]} == json{60, -40});
  CHECK_THAT(sides.top({"--costs"}).out, Has("copy (+60.0%)") && Has("free (-40.0%)"));
}

}  // namespace
}  // namespace profilt::test
