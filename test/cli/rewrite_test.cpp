#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "cli/command.h"
#include "cli/options/parser.h"
#include "os/file.h"
#include "support/catch.h"
#include "support/profiles.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

std::string mangled() { return profile_with(R"("l_A_b")"); }
std::string readable() { return profile_with(R"("A.b")"); }

bool is_gzip(const std::string& path) { return read_bytes(path).starts_with("\x1f\x8b"); }

}  // namespace

TEST_CASE("one profile goes where the Python script sends it") {
  const TempDir dir;
  dir.write("p.json", gzipped(mangled().substr(0, mangled().size() - 1)));
  const Outcome piped = run_shell(dir, "profilt p.json");
  CHECK(piped.out == readable());
  CHECK(piped.err.empty());
  CHECK(run_shell(dir, "cat p.json | profilt rewrite - --gzip | gzip -dc; echo").out == readable());
  CHECK(run_shell(dir, "profilt p.json --output OUT.JSON.GZ").err ==
        "Demangled 1 names, wrote OUT.JSON.GZ\n");
  CHECK(is_gzip(dir / "OUT.JSON.GZ"));
  CHECK(without_symbols(run_shell(dir, "profilt p.json -o p.json -q && cat p.json; echo").out) == readable());
}

TEST_CASE("a pipe is read twice when meta comes last") {
  const std::string padding = R"({"x":")" + std::string(3'000'000, 'x') + R"(","threads":[{"stringArray":[")";
  const TempDir dir;
  CHECK((run_shell(dir, "cat | profilt -", padding + R"(l_A_b"]}],"meta":{}})").out ==
         padding + "A.b\"]}],\"meta\":{}}\n"));
}

TEST_CASE("a terminal gets a sibling file and a summary, and no compressed data") {
  SKIP_UNLESS(run({"sh", "-c", "script -qec true /dev/null"}).status == 0,
              "needs util-linux's script, and a terminal for it");
  const TempDir dir;
  dir.write("p.json.gz", gzipped(mangled()));
  dir.write("q.json", readable() + std::string(1'000'000, ' '));
  CHECK_THAT(run_shell(dir, "script -qec 'profilt p.json.gz' /dev/null").out,
             Has("wrote p-demangled.json.gz"));
  CHECK_THAT(run_shell(dir, "script -qec 'profilt p.json.gz --gzip' /dev/null").out,
             Has("not written to a terminal"));
  CHECK_THAT(run_shell(dir, "script -qec 'profilt . --in-place' /dev/null").out,
             Has("1 rewritten, 1 unchanged, 0 skipped, 0 failed; read 1.0 MB"));
}

TEST_CASE("devices, FIFOs and links are written through, never replaced") {
  SKIP_UNLESS(access("/dev/fd/0", F_OK) == 0, "needs /dev/fd");
  const TempDir dir;
  dir.write("p.json", mangled());
  CHECK(run_shell(dir, "echo first > log; profilt p.json -o /dev/stdout >> log; cat log").out ==
        "first\n" + readable());
  CHECK(
      run_shell(dir, "mkfifo fifo; profilt p.json -o fifo & cat fifo; wait; test -p fifo && echo fifo").out ==
      readable() + "fifo\n");
  CHECK(run_shell(dir, "ln -s target link; profilt p.json -o link; test -L link && cat target").out ==
        readable());
  CHECK(run_shell(dir, "profilt p.json -o /dev/null && test -c /dev/null").status == 0);
  CHECK(run_shell(dir, "profilt p.json >> p.json").status == 1);
  CHECK(read_bytes(dir / "p.json") == mangled());
}

TEST_CASE("a closed pipe ends quietly") {
  const TempDir dir;
  const Outcome outcome = run_shell(dir, "profilt '" + testdata("lean.json.gz") + "' | head -c 1");
  CHECK(outcome.out == "{");
  CHECK(outcome.err.empty());
}

TEST_CASE("bad input gets one line, and the destination stays") {
  std::string corrupt = gzipped(read_unzipped(testdata("lean.json.gz")));
  corrupt[5000] ^= 0x10;
  const auto [bytes, cause] = GENERATE_COPY(table<std::string, std::string>({
      {"", "empty"},
      {gzipped(mangled()).substr(0, 30), "truncated gzip"},
      {corrupt, "corrupt gzip"},
      {profile_with("1,"), "invalid JSON at byte 71"},
      {profile_with("NaN"), "NaN"},
      {profile_with("\"\xff\""), "invalid UTF-8"},
      {mangled() + "x", "text follows"},
      {std::string("\xff\xfe{\0}\0", 6), "UTF-16"},
      {std::string("{\0}\0", 4), "UTF-16"},
      {R"({"meta":{"page":1},"threads":[{"title":"l_A_b"}]})", "not a profile"},
      {"[1]", "not a profile"},
  }));
  const TempDir dir;
  dir.write("in.json", bytes);
  dir.write("old.json", "old");
  for (const std::string output : {"old.json", "new.json"}) {
    const Outcome outcome = run_shell(dir, "profilt in.json -o " + output);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Has("profilt: in.json: ") && Has(cause));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
  }
  CHECK(dir.files() == Names{"in.json", "old.json"});
  CHECK(read_bytes(dir / "old.json") == "old");
}

TEST_CASE("missing files are named, and their names stay text") {
  const TempDir dir;
  CHECK_THAT(run_profilt({dir / "\x1b[2J\n.json"}).err, Has("\\x1b[2J\\x0a.json: cannot open: No such file"));
  CHECK_THAT(run_profilt({dir.write("p.json", mangled()), "-o", dir / "no/out.json"}).err,
             Has("no/out.json: cannot create"));
}

TEST_CASE("a search converts profiles and passes over everything else", "[threads]") {
  const TempDir dir;
  dir.write("in/a.json", mangled());
  dir.write("in/sub/B.JSON.GZ", gzipped(mangled()));
  dir.write("in/bad.json", mangled().substr(0, 70));
  for (const char* name : {"in/a.syms.json", "in/old-demangled.json", "in/.profilt-1-1.tmp", "in/a.json.bak",
                           "elsewhere/c.json"}) {
    dir.write(name, mangled());
  }
  dir.write("in/package.json", R"({"name":"x"})");
  fs::create_symlink("a.json", dir / "in/link.json");
  fs::create_directory_symlink("../elsewhere", dir / "in/linked");

  const Names before = dir.files();
  CHECK(run_shell(dir, "profilt in --out-dir in/out --dry-run").status == 1);
  CHECK(dir.files() == before);
  CHECK_FALSE(fs::exists(dir / "in/out"));

  const Outcome outcome = run_shell(
      dir, "profilt in --out-dir in/out -q; profilt in --out-dir in/out --json -j4 | cut -d, -f1-4");
  CHECK(outcome.out == R"({"input":"in/a.json","output":"in/out/a.json","status":"rewritten","names":1
{"input":"in/a.json.bak","output":null,"status":"skipped","names":0
{"input":"in/bad.json","output":null,"status":"failed","names":0
{"input":"in/link.json","output":null,"status":"skipped","names":0
{"input":"in/package.json","output":null,"status":"skipped","names":0
{"input":"in/sub/B.JSON.GZ","output":"in/out/sub/B.JSON.GZ","status":"rewritten","names":1
)");
  CHECK(dir.files().size() == before.size() + 2);
  CHECK(is_gzip(dir / "in/out/sub/B.JSON.GZ"));
  CHECK(
      run_shell(dir, R"(printf 'in/a.json\r\n\r\nin/sub\r\nin/a.json' | profilt --files-from -)").err ==
      "Demangled 1 names, wrote in/a-demangled.json\nDemangled 1 names, wrote in/sub/B-demangled.JSON.GZ\n");
}

TEST_CASE("a search tells other programs' files from profiles") {
  const TempDir dir;
  dir.write("log.json", "{\"a\":1}\n{\"a\":2}\n");
  dir.write("settings.json", R"({"options": { /* none */ }})");
  dir.write("notes.gz", gzipped("hello"));
  dir.write("profile.gz", gzipped(mangled()));
  CHECK(run_profilt({dir.path(), "--in-place"}).status == 0);
  CHECK(without_symbols(read_unzipped(dir / "profile.gz")) == readable());
  CHECK(run_profilt({dir / "log.json"}).status == 1);
}

TEST_CASE("a dry run checks the destination too") {
  const TempDir dir;
  dir.write("p.json", mangled());
  CHECK(run_shell(dir, "profilt p.json --dry-run -o missing/q.json").status == 1);
  CHECK(run_shell(dir, "profilt p.json --dry-run --out-dir p.json").status == 1);
  CHECK(run_shell(dir, "profilt p.json --dry-run --out-dir new/deep").status == 0);
}

TEST_CASE("closed standard streams harm no file") {
  const TempDir dir;
  for (const char* name : {"a.json", "b.json", "c.json"}) dir.write(name, mangled());
  CHECK(run_shell(dir, "profilt . --in-place <&- >&- 2>&-").status == 0);
  for (const std::string& name : dir.files()) CHECK(without_symbols(read_bytes(dir / name)) == readable());
  CHECK(run_shell(dir, "profilt - <&-").status == 1);
}

TEST_CASE("colliding outputs are refused before any work") {
  const TempDir dir;
  for (const char* name : {"a/first.json", "a/p.json", "a/p-demangled.json", "b/p.json"})
    dir.write(name, mangled());
  const std::string arguments = GENERATE("a b --out-dir out", "a/*.json", "a --out-dir a");
  CHECK(run_shell(dir, "profilt " + arguments).status == 2);
  CHECK(dir.files().size() == 4);
  CHECK(read_bytes(dir / "a/first.json") == mangled());
}

TEST_CASE("in place, attributes are kept and a finished file is not replaced") {
  const TempDir dir;
  const std::string path = dir.write("p.json", gzipped(mangled()));
  REQUIRE(run_shell(dir, "chmod 0440 p.json && touch -t 200102030405 p.json && (chown 12:34 p.json || true)")
              .status == 0);
  const auto status = [&] { return File::open(path, O_RDONLY).status(); };
  const struct stat before = status();
  REQUIRE(run_profilt({path, "--in-place"}).status == 0);
  const struct stat after = status();
  CHECK(is_gzip(path));
  CHECK(without_symbols(read_unzipped(path)) == readable());
  CHECK(std::tuple(after.st_mode, after.st_uid, after.st_gid, after.st_mtime) ==
        std::tuple(before.st_mode, before.st_uid, before.st_gid, before.st_mtime));
  CHECK_THAT(run_profilt({path, "--in-place", "--json"}).out, Has(R"("status":"unchanged")"));
  CHECK(status().st_ino == after.st_ino);

  fs::create_hard_link(dir.write("q.json", mangled()), dir / "twin");
  CHECK_THAT(run_profilt({dir / "q.json", "--in-place"}).err, Has("Skipped") && Has("hard links"));
}

TEST_CASE("the sibling of a profile called NAME.gz is gzipped, and is no input of the next search") {
  const TempDir dir;
  dir.write("run1.gz", gzipped(mangled()));
  CHECK(run_shell(dir, "profilt . && profilt .").status == 0);
  CHECK(dir.files() == Names{"run1-demangled.gz", "run1.gz"});
  CHECK(is_gzip(dir / "run1-demangled.gz"));
}

TEST_CASE("the documented GNU parallel command converts an archive") {
  SKIP_UNLESS(installed("parallel"), "needs GNU parallel");
  const TempDir dir;
  for (int i = 0; i < 9; ++i) dir.write("archive/a b/" + std::to_string(i) + ".json.gz", gzipped(mangled()));
  CHECK(
      run_shell(dir,
                "find \"$PWD/archive\" -name '*.json.gz' -print0 | HOME=\"$PWD\" parallel -0 -j1 -N100 -S : "
                "profilt --in-place -q")
          .status == 0);
  for (int i = 0; i < 9; ++i)
    CHECK(without_symbols(read_unzipped(dir / ("archive/a b/" + std::to_string(i) + ".json.gz"))) ==
          readable());
}

TEST_CASE("bad usage exits with 2 and says what to do") {
  const auto [arguments, advice] = GENERATE(table<std::string, std::string>({
      {"", "Usage:"},
      {"p.json --inplace", "did you mean --in-place?"},
      {"recrod", "did you mean record?"},
      {"p.json --level 10", "from 1 to 9"},
      {"p.json --lang cobol", "lean"},
      {"p.json -o ''", "empty"},
      {"p.json q.json -o r.json", "--out-dir"},
      {"p.json -o r.json --in-place", "choose one"},
      {"p.json --json -o -", "add -o FILE"},
      {"serve", "PROFILE is missing; see 'profilt serve --help'"},
      {"p.json -o r.json --gzip", "end its name in .gz"},
      {"record ls -la", "put -- before"},
      {"report p.json", "--output is required"},
      {"report p.json --outptu out", "did you mean --output?"},
      {"report p.json --outptu x", "did you mean --output?"},
      {"serve a b", "one argument too many"},
  }));
  const TempDir dir;
  const Outcome outcome = run_shell(dir, "profilt " + arguments);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, Has(advice));
}

TEST_CASE("every option is in the help, the man page and the completions") {
  std::string man = run_profilt({"--generate", "man"}).out;
  std::erase(man, '\\');
  const std::string bash = run_profilt({"--generate", "bash"}).out;
  const std::string zsh = run_profilt({"--generate", "zsh"}).out;
  const std::string fish = run_profilt({"--generate", "fish"}).out;
  for (const auto& command : cli::all_commands()) {
    const cli::Usage usage = command->usage();
    const std::string help = run_profilt({std::string(usage.name), "--help"}).out;
    CHECK_THAT(help, Has(std::string(usage.examples.at(0).command)));
    for (const cli::Option& option : usage.options) {
      for (const std::string& name : cli::spellings(option)) {
        for (const std::string& text : {help, man, bash, zsh}) CHECK_THAT(text, Has(name));
        CHECK_THAT(fish, Has(' ' + name.substr(name.find_first_not_of('-')) + ' '));
      }
    }
  }
  CHECK(run({"bash", "-c",
             bash + R"(COMP_WORDS=(profilt serve --po) COMP_CWORD=2; _profilt; echo "${COMPREPLY[@]}")"})
            .out == "--port\n");
}

}  // namespace profilt::test
