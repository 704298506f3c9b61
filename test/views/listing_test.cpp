#include <fmt/format.h>

#include <map>
#include <sstream>

#include "support/catch.h"
#include "support/editing.h"
#include "support/sampled_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// `rank` is on lines 10 and 80 of its file, and calls itself.
struct Listed {
  explicit Listed(const std::string& hot_line = "std::sort(values);") {
    std::string source;
    for (int line = 1; line <= 100; ++line)
      source += (line == 10 ? hot_line : fmt::format("rank {};", line)) + '\n';
    const std::string path = dir.write("work.cpp", source);
    json profile = sampled_profile({{fmt::format("main;rank@{0};sort@/usr/include/algo.h", path), 6},
                                    {fmt::format("main;rank@{0};again;rank@{0}", path), 3},
                                    {fmt::format("main;rank@{0};again;rank @{0}", path), 1}});
    json& frames = profile["threads"][0]["frameTable"];
    frames["line"] = {nullptr, 10, 5, nullptr, 80};
    frames["func"][4] = frames["func"][1];
    input = dir.write("p.json", profile.dump());
  }

  [[nodiscard]] Outcome list(const Arguments& flags) const {
    return run_profilt(Arguments{"top", input, "--source-dir", dir.path(), "--list"} + flags);
  }

  TempDir dir;
  std::string input;
};

TEST_CASE("top --list shows a function's lines, and counts a sample once on each") {
  const Listed listed;
  CHECK_THAT(listed.list({"^rank$"}).out,
             Has("showing 1 of 1") && Has("     4     10   all  40.0% self, 100.0% total\n") &&
                 Has("     .      .     9  rank 9;\n     3     10    10  std::sort(values);\n") &&
                 Has("15  rank 15;\n                ...\n") && Has("     1      1    80  rank 80;\n") &&
                 !Has("rank 50;"));
  CHECK_THAT(listed.list({"^rank$", "--hide-system"}).out, Has("     9     10    10  std::sort"));
  CHECK(json::parse(listed.list({"^rank$", "--json"}).out)["functions"][0]["lines"][5] ==
        json::parse(R"({"line": 10, "self": 3, "total": 10, "text": "std::sort(values);"})"));
}

TEST_CASE("top --list says why it has no source") {
  const Listed listed;
  CHECK_THAT(listed.list({"^sort$"}).out, Has("     6      6     5\n") && Has("source was not found"));
  CHECK_THAT(listed.list({"^main$"}).out, Has("has no lines for it"));
  CHECK_THAT(listed.list({"^rank$", "--limit", "1", "--list", "main"}).out, Has("showing 1 of 2"));
  CHECK_THAT(listed.list({"nothing"}).err, Has("--list matches nothing; the hottest are sort"));
  CHECK_THAT(run_profilt({"top", listed.input, "--list", "rank", "--no-sources"}).out, !Has("std::sort"));
  CHECK(listed.list({"("}).status == 2);
  CHECK(listed.list({"rank", "--tree"}).status == 2);
}

TEST_CASE("top --list keeps a source as text, and scrubs it if asked") {
  const Listed listed("\topen(\"/home/alice/secret.txt\"); // \x1b[2J token");
  CHECK_THAT(listed.list({"rank"}).out,
             Has("10      open(\"/home/alice") && Has(R"(\x1b[2J)") && !Has("\x1b"));
  const Arguments form = GENERATE(Arguments{}, Arguments{"--json"});
  CHECK_THAT(listed.list(Arguments{"rank", "--scrub", "--redact", "token"} + form).out,
             Has("rank 9;") && !Has("alice") && !Has("token") && !Has(listed.dir.path()));
}

TEST_CASE("top --list agrees with pprof -list on our export", "[oracle]") {
  SKIP_UNLESS(installed("go") && installed("callgrind_annotate"), "needs go and callgrind_annotate");
  const Listed listed;
  const std::string exported = listed.dir / "p.pb.gz";
  const Arguments flags = GENERATE(Arguments{}, Arguments{"--hide-system"});
  REQUIRE(
      run_profilt(Arguments{"export", listed.input, "--format", "pprof", "-o", exported} + flags).status ==
      0);
  const auto weighted_lines = [](const std::string& text) {
    std::map<int, std::pair<std::string, std::string>> lines;
    std::istringstream rows(text);
    for (std::string row; std::getline(rows, row);) {
      std::string self;
      std::string total;
      if (int line = 0; std::istringstream(row) >> self >> total >> line && total != ".")
        lines[line] = {self, total};
    }
    return lines;
  };
  const auto theirs = weighted_lines(run({"go", "tool", "pprof", "-list", "^rank$", exported}).out);
  CHECK(theirs.size() == 2);
  CHECK(weighted_lines(listed.list(Arguments{"^rank$"} + flags).out) == theirs);
}

}  // namespace
}  // namespace profilt::test
