// Exports, as the real pprof and callgrind_annotate read them.

#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/editing.h"

namespace profilt::test {
namespace {

using nlohmann::json;
using ByName = std::map<std::string, double>;

#define NEEDS_READERS() \
  SKIP_UNLESS(installed("go") && installed("callgrind_annotate"), "needs go and callgrind_annotate")

std::string read_export(const std::string& input, const std::string& format, Arguments reader,
                        const Arguments& flags = {}) {
  const TempDir dir;
  REQUIRE(run_profilt(Arguments{"export", input, "--format", format, "-o", dir / "out"} + flags).status == 0);
  reader.push_back(dir / "out");
  const Outcome outcome = run(reader);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.find("WARNING") == std::string::npos);
  return outcome.out;
}

std::string pprof(const std::string& input, const Arguments& query, const Arguments& flags = {}) {
  return read_export(input, "pprof",
                     Arguments{"go", "tool", "pprof", "-nodefraction=0", "-edgefraction=0"} + query, flags);
}

void add(ByName& weights, const std::string& name, double weight) {
  if (weight != 0) weights[name] += weight;
}

std::string without_inline_mark(const std::string& name) {
  return name.substr(0, std::min(name.rfind(" (inline)"), name.rfind(" (partial-inline)")));
}

/// Self weights and totals.
std::pair<ByName, ByName> pprof_top(const std::string& input) {
  std::istringstream text(pprof(input, {"-top"}));
  std::pair<ByName, ByName> weights;
  for (std::string line; std::getline(text, line);) {
    std::istringstream row(line);
    double self = 0;
    double total = 0;
    std::string share;
    std::string name;
    if (!(row >> self >> share >> share >> total >> share >> std::ws) || !std::getline(row, name)) continue;
    add(weights.first, without_inline_mark(name), self);
    add(weights.second, without_inline_mark(name), total);
  }
  return weights;
}

using Rows = std::multiset<std::pair<std::string, double>>;

/// Its rows are "1,234 (5.67%)  FILE:NAME [LIBRARY]". Namesakes lose their numbers.
Rows callgrind_rows(const std::string& input, const std::string& inclusive) {
  std::istringstream text(
      read_export(input, "callgrind",
                  {"callgrind_annotate", "--auto=no", "--threshold=100", "--inclusive=" + inclusive}));
  Rows rows;
  for (std::string line; std::getline(text, line);) {
    const std::size_t share = line.find("%)");
    if (share == std::string::npos || line.ends_with("PROGRAM TOTALS")) continue;
    std::string number = line.substr(0, line.find('('));
    std::erase(number, ',');
    const std::size_t start = line.find(':', share) + 1;
    std::string name = line.substr(start, line.rfind(" [") - start);
    name.erase(std::min(name.rfind(" #"), name.size()));
    if (name != "[no caller]") rows.emplace(name, std::stod(number));
  }
  return rows;
}

void check_exports(const std::string& input) {
  CAPTURE(input);
  ByName self;
  ByName total;
  std::map<std::string, int> uses;
  Rows self_rows;
  Rows total_rows;
  for (const json top = top_of(input); const json& row : top["functions"]) {
    add(self, row["name"], row["self"]);
    add(total, row["name"], row["total"]);
    ++uses[row["name"]];
    if (row["self"] != 0) self_rows.emplace(row["name"], row["self"]);
    total_rows.emplace(row["name"], row["total"]);
  }
  REQUIRE_FALSE(self.empty());
  CHECK(difference(self_rows, callgrind_rows(input, "no")) == "[]");
  CHECK(difference(total_rows, callgrind_rows(input, "yes")) == "[]");
  auto [their_self, their_total] = pprof_top(input);
  CHECK(difference(self, their_self) == "[]");
  // pprof joins namesakes, and a sample may have several of them.
  for (const auto& [name, count] : uses) {
    if (count > 1 && their_total[name] <= total[name]) total[name] = their_total[name];
  }
  CHECK(difference(total, their_total) == "[]");
}

TEST_CASE("pprof and callgrind_annotate report top's weights for real recordings", "[oracle]") {
  NEEDS_READERS();
  NEEDS_CORPUS();
  for (const auto& file : std::filesystem::directory_iterator(corpus("profiles"))) {
    const std::string name = file.path().filename();
    if (name.find("-viewer-") != std::string::npos || name.ends_with("-v49.json.gz"))
      check_exports(file.path());
  }
  check_exports(corpus("bench/lean-bitvec.json.gz"));
}

TEST_CASE("pprof sees lines, inlined calls, libraries, threads and units", "[oracle]") {
  NEEDS_READERS();
  const std::string demo = testdata("demo-viewer-v75.json");
  check_exports(demo);
  const json line = top_of(demo, {"--by", "line"})["functions"][0];
  CHECK_THAT(pprof(demo, {"-top", "-lines"}),
             Has("File: demo") && Has("mix " + line["name"].get<std::string>() + " (inline)"));
  CHECK_THAT(pprof(demo, {"-top", "-show=libc"}), Has("_libc_start_main_impl") && !Has("mix"));
  CHECK_THAT(pprof(demo, {"-top", "-tagfocus=thread=demo", "-tagignore=tid=7$"}), Has("100% of 515 total"));
  CHECK_THAT(pprof(demo, {"-top"}, {"--weight", "cpu"}), Has("Type: cpu") && Has("515.51ms total"));
  CHECK_THAT(pprof(testdata("cases/allocations-only.json"), {"-top"}), Has("4192B total"));
}

TEST_CASE("recursion and odd names come through both exports", "[oracle]") {
  NEEDS_READERS();
  const TempDir dir;
  const std::string input = dir.write("in", "m;a;a;b;a;b 3\nm;b;(7) x 2\nm;a 1\n");
  check_exports(input);
  check_exports(dir.write("roots", "work;leaf 90\nmain;work;leaf 10\nr;a;r;b 5\n"));
  check_exports(testdata("lean.json.gz"));

  ByName callers;
  std::istringstream text(pprof(input, {"-peek", "^a$"}));
  for (std::string line; std::getline(text, line) && !line.ends_with("| a");) {
    if (const std::size_t bar = line.find("|   "); bar != std::string::npos)
      callers[line.substr(bar + 4)] = std::stod(line);
  }
  ByName ours;
  for (const json top = top_of(input, {"--peek", "^a$"}); const json& edge : top["functions"][0]["callers"])
    ours[edge["name"]] = edge["weight"];
  CHECK(callers == ours);
}

TEST_CASE("an export refuses what its format cannot hold, and never replaces its input") {
  const TempDir dir;
  const auto exported = [&](const std::string& text, const std::string& format, const std::string& name) {
    return run_profilt({"export", dir.write("in", text), "--format", format, "-o", dir / name});
  };
  CHECK_THAT(exported("a -1\n", "callgrind", "out").err, Has("negative weights"));
  CHECK_THAT(exported("a 1e19\n", "pprof", "out").err, Has("too large"));
  CHECK(exported("a 1\n", "pprof", "in").status == 2);
  CHECK(dir.files() == Arguments{"in"});
  CHECK(exported("a 0.25\n", "callgrind", "out").status == 0);
  CHECK_THAT(read_bytes(dir / "out"), Has("events: Millisamples\nsummary: 250\n"));
}

}  // namespace
}  // namespace profilt::test
