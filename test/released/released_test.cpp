// What releases have promised. Each line of lines/*.txt is run by bash after prelude.sh, and its exit status
// and stdout are compared with a released build's, in testdata/released/. A line changes only with a break
// that the changelog lists.
//
//   [bytes]          Stdout is the same.
//   [json]           Each line of stdout is the same JSON, but that objects may gain members.
//   [options]        Stdout names every option that it named.
//   # stderr: TEXT   At the end of a line: stderr has TEXT. Otherwise it need only say something on failure.

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct Line {
  std::string section;
  std::string command;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

fs::path here() { return fs::path(testdata("../test/released")); }

std::vector<Line> read_lines(const std::string& topic) {
  std::vector<Line> lines;
  std::string section;
  for (const std::string& line : lines_of(read_bytes(here() / "lines" / (topic + ".txt")))) {
    if (line.starts_with('[')) {
      section = line;
    } else if (!line.empty() && !line.starts_with('#')) {
      lines.push_back({section, line});
    }
  }
  return lines;
}

/// `programs` is the directory that holds profilt and released_program.
Outcome run_line(const Line& line, const std::string& programs) {
  const TempDir dir;
  fs::copy(testdata(""), dir.path(), fs::copy_options::recursive);
  const std::string script = R"(cd "$0" && PATH=$1:$PATH && . "$2" || exit 99; )" + line.command;
  return run({"bash", "-c", script, dir.path(), programs, here() / "prelude.sh"});
}

/// `actual` without the members that `expected` lacks.
json without_new_members(const json& actual, const json& expected) {
  if (!actual.is_structured() || actual.type() != expected.type()) return actual;
  json kept = actual;
  if (actual.is_array()) {
    for (std::size_t i = 0; i < std::min(actual.size(), expected.size()); ++i) {
      kept[i] = without_new_members(actual[i], expected[i]);
    }
    return kept;
  }
  for (const auto& member : actual.items()) {
    if (expected.contains(member.key())) {
      kept[member.key()] = without_new_members(member.value(), expected[member.key()]);
    } else {
      kept.erase(member.key());
    }
  }
  return kept;
}

/// The part of stdout that is promised.
json promised(const Line& line, const std::string& out) {
  if (line.section == "[bytes]") return lines_of(out + '\n');
  if (line.section == "[json]") {
    json values = json::array();
    for (const std::string& text : lines_of(out)) values.push_back(json::parse(text));
    return values;
  }
  REQUIRE(line.section == "[options]");
  std::set<std::string> options;
  std::istringstream words(out);
  for (std::string word; words >> word;) {
    word.erase(word.find_last_not_of(",;'") + 1);
    if (word.size() > 1 && word.starts_with('-')) options.insert(word);
  }
  REQUIRE_FALSE(options.empty());
  return options;
}

void check_stderr(const Line& line, const Outcome& outcome) {
  constexpr std::string_view kMark = "# stderr: ";
  if (outcome.status != 0) CHECK_FALSE(outcome.err.empty());
  if (const std::size_t mark = line.command.find(kMark); mark != std::string::npos) {
    CHECK_THAT(outcome.err, Has(line.command.substr(mark + kMark.size())));
  }
}

void check_topic(const std::string& topic) {
  const json released = json::parse(read_bytes(testdata("released/" + topic + ".json")));
  const std::vector<Line> lines = read_lines(topic);
  CHECK(lines.size() == released.size());
  for (const Line& line : lines) {
    const Outcome outcome = run_line(line, fs::path(profilt_binary()).parent_path());
    CAPTURE(line.command, outcome.err);
    const json& expected = released.at(line.command);
    CHECK(outcome.status == expected["status"].get<int>());
    check_stderr(line, outcome);
    const json out = promised(line, outcome.out);
    if (line.section == "[options]") {
      for (const json& option : expected["stdout"]) CHECK_THAT(out.dump(), Has(option.dump()));
    } else {
      CHECK(json::diff(expected["stdout"], without_new_members(out, expected["stdout"])) == json::array());
    }
  }
}

TEST_CASE("released: rewriting") { check_topic("rewrite"); }
TEST_CASE("released: edits, merging and exports") { check_topic("editing"); }
TEST_CASE("released: names") { check_topic("names"); }
TEST_CASE("released: views and importers") { check_topic("views"); }
TEST_CASE("released: record and serve") { check_topic("recording"); }
TEST_CASE("released: help") { check_topic("help"); }
TEST_CASE("released: stored files") { check_topic("stored"); }
TEST_CASE("released: the library") { check_topic("library"); }

TEST_CASE("released: native names") {
  SKIP_UNLESS(run_profilt({"--version"}).out.find("with libiberty") != std::string::npos,
              "built without libiberty");
  check_topic("native");
}

// For regenerate.sh.
TEST_CASE("released: regenerate", "[.regenerate]") {
  const char* programs = std::getenv("PROFILT_RELEASED");
  const char* topic = std::getenv("PROFILT_RELEASED_TOPIC");
  if (programs == nullptr || topic == nullptr)
    throw std::runtime_error("run test/released/regenerate.sh instead");
  json released;
  for (const Line& line : read_lines(topic)) {
    const Outcome outcome = run_line(line, programs);
    CAPTURE(line.command);
    check_stderr(line, outcome);
    released[line.command] = {{"status", outcome.status}, {"stdout", promised(line, outcome.out)}};
  }
  REQUIRE_FALSE(released.empty());
  std::ofstream(testdata("released/" + std::string(topic) + ".json")) << released.dump(1) << '\n';
}

}  // namespace
}  // namespace profilt::test
