// Stacks that lost their roots.

#include <map>
#include <sstream>

#include "support/catch.h"
#include "support/editing.h"
#include "support/sampled_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

Outcome top(const SampledStacks& stacks, const Arguments& flags = {}) {
  return run_profilt(Arguments{"top", "-", "--limit", "0"} + flags, sampled_profile(stacks).dump());
}

/// Each row as its depth in dots, its name and its total, which has ">=" if it is a lower bound.
std::string totals(const SampledStacks& stacks, const Arguments& flags = {}) {
  std::string text;
  for (const json all = json::parse(top(stacks, Arguments{"--json"} + flags).out);
       const json& row : all["functions"]) {
    text += std::string(row.value("depth", std::size_t{0}), '.') + row["name"].get<std::string>() +
            (row.contains("total_is_lower_bound") ? ">=" : "=") + row["total"].dump() + ' ';
  }
  return text;
}

SampledStacks half_cut() {
  return {{"_start;main;a;b;leaf", 40}, {"_start;main;other", 10}, {"b;leaf", 30}, {"leaf", 20}};
}

TEST_CASE("stacks that are cut off stand under one root, and their callers' totals are lower bounds") {
  CHECK(totals(half_cut()) == "leaf=90 other=10 b>=70 _start>=50 main>=50 a>=40 ");
  CHECK(
      totals(half_cut(), {"--tree"}) ==
      "[cut off]=50 .b=30 ..leaf=30 .leaf=20 _start>=50 .main>=50 ..a>=40 ...b>=40 ....leaf=40 ..other=10 ");
  CHECK(totals(half_cut(), {"--tree", "--by", "lib"}) == "[cut off]=50 .program=50 program>=50 ");
  CHECK(json::parse(top(half_cut(), {"--json"}).out)["cut_off"] == 50);
  const Outcome table = top(half_cut());
  CHECK_THAT(table.out, Has("≥70 ") && !Has("≥90") && Has("50.0% of the stacks are cut off"));
  CHECK_THAT(table.err, Has("50% of the stacks are cut off") && !Has("--stack-size"));
}

TEST_CASE("a call whose caller may have been lost is a lower bound") {
  SampledStacks stacks = half_cut();
  stacks.emplace_back("b;leaf;helper", 5);
  CHECK_THAT(top(stacks, {"--peek", "^leaf$"}).out,
             Has("≥75 ") && Has(" 5 ") && !Has("≥5 ") && Has("≥ marks"));
  const json leaf = json::parse(top(stacks, {"--peek", "^leaf$", "--json"}).out)["functions"][0];
  CHECK(leaf["callers"][0].at("weight_is_lower_bound") == true);
  CHECK_FALSE(leaf["callees"][0].contains("weight_is_lower_bound"));
}

TEST_CASE("a root that is hidden, or that starts threads, is not cut off") {
  const SampledStacks threads{
      {"_start;main;work", 5}, {"_start;main;pthread_create;clone3", 1}, {"clone3;work", 9}};
  for (const Arguments& flags : {Arguments{"--tree"}, Arguments{"--tree", "--hide", "clone3"}})
    CHECK_THAT(totals(threads, flags), !Has("cut off") && !Has(">="));
}

TEST_CASE("a stack that was cut off in the system's code stays so when that is hidden") {
  const SampledStacks stacks{{"_start;main;std::sort;less", 5}, {"std::sort;less", 3}, {"clone3;less", 2}};
  CHECK(json::parse(top(stacks, {"--json", "--hide-system"}).out)["cut_off"] == 3);
}

TEST_CASE("a report's source pages mark their lower bounds") {
  const TempDir dir;
  const std::string input =
      dir.write("in.json", sampled_profile({{"_start;main@a.c;f@b.c", 7}, {"f@b.c", 3}}).dump());
  REQUIRE(run_profilt({"report", input, "-o", dir / "out", "--files", "c$"}).status == 0);
  CHECK_THAT(read_bytes(dir / "out/2-a.c.html"), Has("<td>≥7<td>") && Has("≥ marks"));
  CHECK_THAT(read_bytes(dir / "out/1-b.c.html"), !Has("≥"));
}

TEST_CASE("a focus says that it may miss stacks that are cut off") {
  CHECK_THAT(top(half_cut(), {"--focus", "main"}).err, Has("--focus cannot match the callers"));
}

TEST_CASE("a recursion that is always cut off, and frames that samply elides, make lower bounds too") {
  CHECK(totals({{"_start;main;setup", 1}, {"f;f;f", 9}}) == "f=9 setup=1 _start>=1 main>=1 ");
  CHECK_THAT(totals({{"_start;a;b;c", 1}, {"_start;(200 frames elided);c", 9}}),
             Has("a>=1") && Has("_start=10"));
}

/// The weights of folded stacks, of which only the `depth` innermost frames are kept.
SampledStacks cut_to(const std::string& folded, std::size_t depth) {
  SampledStacks stacks;
  std::istringstream lines(folded);
  for (std::string line; std::getline(lines, line);) {
    std::erase(line, '@');
    const std::size_t end = line.rfind(' ');
    std::size_t start = end;
    for (std::size_t kept = 0; kept < depth && start != std::string::npos; ++kept)
      start = line.rfind(';', start - 1);
    stacks.emplace_back(line.substr(start + 1, end - start - 1), std::stoi(line.substr(end)));
  }
  return stacks;
}

TEST_CASE("when a real recording's whole stacks are cut, the totals and calls that fall short are marked") {
  const std::string whole =
      run_profilt({"folded", testdata("lean.json.gz"), "--raw", "--focus", "clone3$|^_start$"}).out;
  const auto rows = [&](std::size_t depth) {
    std::map<std::string, json> by_name;
    for (const json all =
             json::parse(top(cut_to(whole, depth), {"--json", "--lang", "jvm", "--peek", "."}).out);
         const json& row : all["functions"])
      by_name[row["name"]] = row;
    return by_name;
  };
  const auto truth = rows(SIZE_MAX);
  double missing = 0;
  double marked = 0;
  double missing_calls = 0;
  double marked_calls = 0;
  for (const auto& [name, row] : rows(80)) {
    CHECK_FALSE(truth.at(name).contains("total_is_lower_bound"));
    const double lost = truth.at(name)["total"].get<double>() - row["total"].get<double>();
    missing += lost;
    marked += row.contains("total_is_lower_bound") ? lost : 0;
    for (const json& call : row["callees"]) {
      for (const json& true_call : truth.at(name)["callees"]) {
        if (true_call["name"] != call["name"]) continue;
        const double gap = true_call["weight"].get<double>() - call["weight"].get<double>();
        missing_calls += gap;
        marked_calls += call.contains("weight_is_lower_bound") ? gap : 0;
      }
    }
  }
  REQUIRE(std::min(missing, missing_calls) > 1000);
  CHECK(marked > 0.99 * missing);
  CHECK(marked_calls > 0.99 * missing_calls);
}

}  // namespace
}  // namespace profilt::test
