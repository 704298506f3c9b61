// Guarantee: no command replaces a file that the user did not name, nor an input with less than it held.

#include <fmt/format.h>
#include <map>

#include "cli/command.h"
#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

using Files = std::map<std::string, std::string>;

Files contents_of_files(const TempDir& dir) {
  Files files;
  for (const std::string& name : dir.files()) files[name] = read_bytes(dir / name);
  return files;
}

std::string recording_started_at(const std::string& time) {
  std::string text = read_bytes(testdata("demo-viewer-v70.json"));
  const std::size_t at = text.find("\"startTime\":") + sizeof "\"startTime\":" - 1;
  return text.replace(at, text.find(',', at) - at, time);
}

/// A way to run a command. It reads `in`, and "@" stands for the destination.
struct Use {
  std::string command;
  std::string line;
  std::string input = "demo-viewer-v70.json";
  bool may_replace_input = false;
};

const std::vector<Use>& uses() {
  static const std::vector<Use> all{
      {"rewrite", "profilt rewrite in -o @", "demo-viewer-v70.json", true},
      {"rewrite", "profilt rewrite in --range 1ms.. -o @"},
      {"rewrite", "profilt rewrite --files-from in --json --dry-run", ""},
      {"merge", "profilt merge other.json in -o @"},
      {"merge", "profilt merge other.json - -o @ <in"},
      {"export", "profilt export in --format callgrind -o @"},
      {"import", "profilt import in -o @", "gprof/plain-b.txt"},
      {"info", "profilt info other.json in"},
      {"top", "profilt top in"},
      {"top", "profilt top other.json --base in"},
      {"folded", "profilt folded other.json --base in"},
      {"paths", "profilt paths in", "llvmprof/path-two-runs.out"},
      {"names", "profilt names <in"},
      {"serve", "profilt serve in -n"},
      {"report", "profilt report in -o site"},
      {"record", ""},  // It reads no file; record_test.cpp has its default name.
  };
  return all;
}

/// `in`, two more names for it, and files of others.
struct Scene {
  explicit Scene(const Use& use) {
    dir.write("in", use.input.empty() ? "other.json\n" : read_bytes(testdata(use.input)));
    dir.write("other.json", recording_started_at("1e12"));
    dir.write("foreign", "someone's only copy");
    std::filesystem::create_symlink("in", dir / "link");
  }

  /// Returns the status, and checks that only `may_change` did.
  [[nodiscard]] int run(std::string line, const std::string& destination,
                        const std::string& may_change = "") const {
    if (const std::size_t at = line.find('@'); at != std::string::npos) line.replace(at, 1, destination);
    Files before = contents_of_files(dir);
    const Outcome outcome = run_shell(dir, line);
    CAPTURE(line, outcome.err);
    Files after = contents_of_files(dir);
    before.erase(may_change);
    after.erase(may_change);
    CHECK((before == after));
    return outcome.status;
  }

  TempDir dir;
};

}  // namespace

TEST_CASE("guard: every command, with every kind of destination, spares its inputs and others' files") {
  for (const auto& command : cli::all_commands()) {
    const std::string name(command->usage().name);
    CAPTURE(name);
    CHECK(std::ranges::count(uses(), name, &Use::command) > 0);
  }
  for (const Use& use : uses()) {
    if (use.line.empty()) continue;
    CAPTURE(use.line);
    const Scene scene(use);
    const auto check_named = [&](const std::string& alias) {
      if (use.line.find('@') == std::string::npos) return;
      CHECK(scene.run(use.line, alias) == (use.may_replace_input && alias == "./in" ? 0 : 2));
      CHECK(scene.run(use.line + " 3>>" + alias, "/dev/fd/3") == 1);
    };
    for (const std::string alias : {"./in", "link", "hard"}) {
      if (alias == "hard") std::filesystem::create_hard_link(scene.dir / "in", scene.dir / "hard");
      CHECK(scene.run(use.line + " >>" + alias, "-") == 1);
      check_named(alias);
    }
    if (use.line.find('@') == std::string::npos) continue;
    CHECK(scene.run(use.line, "foreign", "foreign") == 0);
    CHECK(read_bytes(scene.dir / "foreign") != "someone's only copy");
  }
}

TEST_CASE("guard: a name that was not typed replaces only a result of the same recording") {
  const auto [line, name] = GENERATE(std::pair("profilt d", "d/p-demangled.json"),
                                     std::pair("profilt d/p.json --json", "d/p-demangled.json"),
                                     std::pair("profilt d --out-dir out", "out/p.json"),
                                     std::pair("profilt d --out-dir out --dry-run", "out/p.json"));
  CAPTURE(line);
  const Scene scene(uses().front());
  const TempDir& dir = scene.dir;
  dir.write("out/unrelated", "");
  REQUIRE(run_shell(dir, "mkdir d; profilt in --focus mix -o d/p.json").status == 0);

  for (const std::string& other :
       {recording_started_at("1e12"), read_bytes(dir / "in"), std::string("notes")}) {
    dir.write(name, other);
    CHECK(scene.run(line, "") == 1);
  }
  for (const char* target : {"../foreign", "p.json", "../d/p.json"}) {
    std::filesystem::remove(dir / name);
    if (name == std::string("out/p.json") && target == std::string("p.json")) continue;
    std::filesystem::create_symlink(target, dir / name);
    CHECK(scene.run(line, "") != 0);
  }
  std::filesystem::remove(dir / name);
  CHECK(scene.run(line + std::string(" --ignore rotate"), "", name) == 0);
  CHECK(scene.run(line, "", name) == 0);
}

TEST_CASE("guard: a batch's report is not appended to a file that it finds") {
  const Scene scene(uses().front());
  CHECK(scene.run("profilt . --dry-run --json >>other.json", "") == 1);
  CHECK(scene.run("profilt . --dry-run --json >log.txt", "", "log.txt") == 0);
}

TEST_CASE("a command line that could be misread changes nothing") {
  const Scene scene(uses().front());
  std::filesystem::copy(scene.dir / "in", scene.dir / "merge");
  for (const char* line :
       {"merge in other.json --merge-threads --in-place", "merge", "annotate in", "look-at in",
        "in -o a -o b", "in --out-dir a --out-dir b", "top in --base in --base other.json",
        "top in --range 1ms.. --range ..9ms", "in --in-place --range 1ms.."})
    CHECK(scene.run(std::string("profilt ") + line, "") == 2);
  CHECK_THAT(run_shell(scene.dir, "profilt reprot in").err, Has("did you mean report"));
  CHECK(scene.run("profilt ./merge -o out.json", "", "out.json") == 0);
}

TEST_CASE("with -q, only failures reach stderr") {
  const Scene scene(uses().front());
  for (const char* line : {"top in --focus mix", "folded in --focus mix", "report in -o site",
                           "in --scrub -o a", "export in --format pprof -o b", "merge in other.json -o c"}) {
    CAPTURE(line);
    CHECK_FALSE(run_shell(scene.dir, std::string("profilt ") + line).err.empty());
    CHECK(run_shell(scene.dir, std::string("profilt ") + line + " -q").err.empty());
  }
  CHECK_THAT(run_shell(scene.dir, "profilt top absent -q").err, Has("absent"));
}

TEST_CASE("the extension chooses the container") {
  const std::string input = GENERATE("demo-viewer-v70.json", "demo-viewer-v70.jslb");
  const std::string options = GENERATE("", "--minify");
  const TempDir dir;
  const std::string expected = run_profilt({"folded", testdata(input)}).out;
  for (const auto& [name, is_json] : std::map<std::string, bool>{{"a.json", true},
                                                                 {"b.JSON.gz", true},
                                                                 {"c.jslb", false},
                                                                 {"d.jslb.gz", false},
                                                                 {"e.out", input.ends_with("n")}}) {
    CAPTURE(input, options, name);
    REQUIRE(run_shell(dir, fmt::format("profilt {} -o {} {}", testdata(input), name, options)).status == 0);
    CHECK(read_unzipped(dir / name).starts_with('{') == is_json);
    CHECK(run_profilt({"folded", dir / name}).out == expected);
  }
}

TEST_CASE("a batch that scrubs in place names all that it leaves, and fails") {
  const Scene scene(uses().front());
  const auto [name, make] = GENERATE(std::pair("linked.json", "ln other.json d/linked.json"),
                                     std::pair("link.json", "ln -s ../in d/link.json"),
                                     std::pair("p.syms.json", "echo {} >d/p.syms.json"),
                                     std::pair("sub", "mkdir e; ln -s ../e d/sub"));
  const Outcome outcome =
      run_shell(scene.dir, std::string("mkdir d; cp in d/p-demangled.json; cp in d/profile; ") + make +
                               "; profilt d --in-place --redact Hasher -q");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Has(name));
  for (const char* taken : {"d/p-demangled.json", "d/profile"})
    CHECK_THAT(read_bytes(scene.dir / taken), !Has("Hasher"));
}

}  // namespace profilt::test
