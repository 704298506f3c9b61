// A derived file is never more widely readable than its inputs.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

constexpr gid_t kTeam = 4321;

/// Holds the inputs `in/a` and `in/b`, and `public`.
class Inputs {
 public:
  Inputs(const std::string& source, mode_t mode) {
    for (const char* name : {"in/a", "in/b", "public"}) dir.write(name, read_bytes(testdata(source)));
    REQUIRE(chmod((dir / "in/a").c_str(), mode) + chmod((dir / "in/b").c_str(), mode) == 0);
    REQUIRE(chmod((dir / "public").c_str(), 0644) == 0);
  }

  /// Runs `script`, and returns the status of each file that it leaves in `out`.
  [[nodiscard]] std::vector<struct stat> outputs(const std::string& script) const {
    const Outcome outcome = run_shell(dir, "umask 022 && mkdir out && " + script);
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    std::vector<struct stat> statuses;
    for (const std::string& name : dir.files()) {
      if (name.starts_with("out/")) REQUIRE(stat((dir / name).c_str(), &statuses.emplace_back()) == 0);
    }
    REQUIRE_FALSE(statuses.empty());
    return statuses;
  }

  TempDir dir;
};

std::vector<std::pair<std::string, std::string>> deriving_commands() {
  const std::string profile = "demo-viewer-v75.json";
  return {{profile, "profilt in/a -o out/p"},
          {profile, "profilt - -o out/p --minify <in/a"},
          {profile, "echo old >out/p && profilt in/a -o out/p"},
          {profile, "profilt in/a in/b --out-dir out/x/y"},
          {profile, "profilt merge public in/a in/b -o out/p"},
          {profile, "profilt export in/a --format pprof -o out/p"},
          {profile, "profilt export in/a --format callgrind -o out/p"},
          {profile, "profilt report in/a -o out/report"},
          {profile, "profilt report public --base in/a -o out/report"},
          {"gprof/l-b-L.txt", "profilt report in/a -o out/report --source-dir " + testdata("gprof/src")},
          {"gprof/l-b-L.txt", "profilt import in/a -o out/p"}};
}

}  // namespace

TEST_CASE("every command keeps a private input private") {
  const auto [source, command] = GENERATE(from_range(deriving_commands()));
  CAPTURE(command);
  for (const struct stat& output : Inputs(source, 0400).outputs(command))
    CHECK((output.st_mode & 0777) == 0600);
}

TEST_CASE("every command keeps a group's input within that group") {
  SKIP_UNLESS(geteuid() == 0, "needs root");
  const auto [source, command] = GENERATE(from_range(deriving_commands()));
  CAPTURE(command);
  const Inputs inputs(source, 0640);
  for (const char* name : {"in/a", "in/b"}) REQUIRE(chown((inputs.dir / name).c_str(), 0, kTeam) == 0);
  for (const struct stat& output : inputs.outputs(command)) {
    CHECK((output.st_mode & 0777) == 0640);
    CHECK(output.st_gid == kTeam);
  }
}

TEST_CASE("the merge of two groups' profiles is for neither") {
  SKIP_UNLESS(geteuid() == 0, "needs root");
  const Inputs inputs("demo-viewer-v75.json", 0640);
  CHECK((inputs.outputs("chgrp 4321 in/a && profilt merge in/* -o out/p")[0].st_mode & 0777) == 0600);
}

TEST_CASE("an access list opens a copy to nobody new") {
  const Inputs inputs("demo-viewer-v75.json", 0600);
  SKIP_UNLESS(run_shell(inputs.dir, "setfacl -m u:4321:r public").status == 0, "needs setfacl");
  // The mode shows a right that the group lacks; 4321 would inherit one; 4321 alone lacks one.
  const std::string command =
      GENERATE("setfacl -m u:4321:r in/a", "chmod 640 in/a && setfacl -dm u:4321:r out",
               "chmod 644 in/a && setfacl -m u:4321:- in/a");
  CHECK((inputs.outputs(command + " && profilt in/a -o out/p")[0].st_mode & 0077) == 0);
}

TEST_CASE("in place, a file keeps its access list, or its lack of one") {
  const Inputs inputs("demo-viewer-v75.json", 0640);
  SKIP_UNLESS(run_shell(inputs.dir, "setfacl -m u:4321:r public").status == 0, "needs setfacl");
  REQUIRE(run_shell(inputs.dir, GENERATE("setfacl -m u:4321:rw in/a", "setfacl -dm u:4321:r in")).status ==
          0);
  const std::string before = run_shell(inputs.dir, "getfacl in/a").out;
  CHECK(
      run_shell(inputs.dir, "profilt in/a --in-place --scrub --minify && ! cmp -s in/a in/b && getfacl in/a")
          .out == before);
}

TEST_CASE("a private profile is not given to the owner of the file that it replaces") {
  SKIP_UNLESS(geteuid() == 0, "needs root");
  const Inputs inputs("demo-viewer-v75.json", 0600);
  CHECK(inputs.outputs("touch out/p && chown 4321 out/p && profilt in/a -o out/p")[0].st_uid == 0);
}

TEST_CASE("the copy of a public profile, or of a pipe, follows the umask") {
  const std::string command = GENERATE("profilt public -o out/p", "cat in/a | profilt - -o out/p");
  const Inputs inputs("demo-viewer-v75.json", 0600);
  CHECK((inputs.outputs("umask 002 && " + command)[0].st_mode & 0777) == 0664);
}

}  // namespace profilt::test
