// The commands in the manual work. A page's blocks run in order in one directory, each after prelude.sh.
//
//   ```sh                       Every line succeeds.
//   ```console                  Each "$ " line prints what follows it. There, "..." stands for any lines.
//   <!-- not run: REASON -->    On the line before a block, leaves it out.

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <sstream>

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

struct Shown {
  std::string script;
  std::optional<Lines> output;
};

Lines split_lines(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Shown> commands_in(const std::string& page) {
  std::vector<Shown> commands;
  std::string fence;
  bool left_out = false;
  for (const std::string& line : split_lines(page)) {
    if (line.starts_with("```")) {
      fence = left_out ? "" : line;
      if (fence == "```sh") commands.emplace_back();
    } else if (fence == "```sh") {
      commands.back().script += line + '\n';
    } else if (fence == "```console" && line.starts_with("$ ")) {
      commands.push_back({line.substr(2), Lines()});
    } else if (fence == "```console") {
      commands.at(commands.size() - 1).output.value().push_back(line);
    }
    left_out = line.starts_with("<!-- not run: ");
  }
  return commands;
}

bool is_as_shown(std::span<const std::string> actual, std::span<const std::string> shown) {
  if (shown.empty()) return actual.empty();
  if (shown[0] == "...")
    return is_as_shown(actual, shown.subspan(1)) ||
           (!actual.empty() && is_as_shown(actual.subspan(1), shown));
  return !actual.empty() && actual[0] == shown[0] && is_as_shown(actual.subspan(1), shown.subspan(1));
}

/// Half a minute of a thread called "lean".
std::string long_recording() {
  auto profile = nlohmann::json::parse(read_bytes(testdata("demo-viewer-v75.json")));
  nlohmann::json& thread = profile["threads"][1];
  thread["name"] = "lean";
  for (nlohmann::json& time : thread["samples"]["time"]) time = 40 * time.get<double>();
  thread["unregisterTime"] = thread["processShutdownTime"] = nullptr;
  return gzipped(profile.dump());
}

void check_commands(const std::vector<Shown>& commands) {
  const TempDir dir;
  fs::copy(testdata(""), dir / "testdata", fs::copy_options::recursive);
  dir.write("big.json.gz", long_recording());
  const std::string prelude = "set -e -o pipefail; . '" + testdata("../test/docs/prelude.sh") + "'; ";
  REQUIRE(run_shell(dir, prelude + "make_stand_ins").status == 0);
  for (const auto& [script, output] : commands) {
    const Outcome outcome = run_shell(dir, (prelude + (output ? "exec 2>&1; " : "")).append(script));
    CAPTURE(script, outcome.out, outcome.err);
    CHECK((output ? is_as_shown(split_lines(outcome.out), *output) : outcome.status == 0));
  }
}

}  // namespace

TEST_CASE("the commands in the manual work as shown", "[docs]") {
  SKIP_UNLESS(installed("jq") && installed("parallel"), "needs jq and GNU parallel");
  SKIP_UNLESS(run_profilt({"--version"}).out.find("without") == std::string::npos, "built without libiberty");
  std::vector<fs::path> pages{testdata("../README.md")};
  for (const fs::directory_entry& entry : fs::directory_iterator(testdata("../docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::size_t count = 0;
  for (const fs::path& page : pages) {
    CAPTURE(page.filename().string());
    const std::vector<Shown> commands = commands_in(read_bytes(page));
    if (!commands.empty()) check_commands(commands);
    count += commands.size();
  }
  CHECK(count > pages.size());
}

TEST_CASE("the common jobs in the help work", "[docs]") {
  std::vector<Shown> commands;
  for (const std::string& line : split_lines(run_profilt({"--help"}).out)) {
    if (line.starts_with("  profilt ")) commands.push_back({line});
  }
  REQUIRE_FALSE(commands.empty());
  check_commands(commands);
}

}  // namespace profilt::test
