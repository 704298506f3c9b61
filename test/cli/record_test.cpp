#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/loopback.h"
#include "support/profiles.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool kernel_may_refuse() {
  return fs::exists("/proc/sys/kernel") && std::stoi(read_bytes("/proc/sys/kernel/perf_event_paranoid")) > 1;
}

/// A directory to record in, with its own TMPDIR, and with stand-ins for the recorders on its PATH.
struct Studio {
  Studio() {
    fs::create_directory(dir / "tmp");
    tools.write("raw.json", profile_with(R"("l_A_b")"));
    // Like the real ones, they outlive Ctrl-C and save a profile. perf exits with the program's status.
    // samply does that only on macOS, and takes words with "=" before the program for variables.
    const std::string recorder = R"sh(#!/bin/sh
      here=${0%/*} name=${0##*/}
      echo "$name $*" >> "$here/log"
      case "$REFUSE $1" in *$name*record) echo "$name needs a lower level" >&2; exit 1; esac
      trap : INT
      while [ $# -gt 0 ] && [ "$1" != -- ]; do [ "$1" = -o ] && out=$2; shift; done
      [ $# -gt 0 ] && shift
      case "$name $1" in samply*=*) exit 1; esac
      (exec "$@")
      status=$?
      cp "$here/raw.json" "$out"
      [ "$name $(uname)" = "samply Linux" ] || exit $status)sh";
    for (const char* name : {"samply", "perf"})
      fs::permissions(tools.write(name, recorder), fs::perms::owner_all);
  }

  [[nodiscard]] Words command(const Words& variables, const Words& arguments) const {
    Words words{"sh", "-c", R"(cd "$0" && PATH="$1:$PATH" && shift && exec env TMPDIR="$PWD/tmp" "$@")",
                dir.path(), tools.path()};
    words.insert(words.end(), variables.begin(), variables.end());
    words.insert(words.end(), {profilt_binary(), "record"});
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  void expect_only_the_profile() const {
    REQUIRE(dir.files() == Words{"profile-demangled.json.gz"});
    CHECK(read_unzipped(dir / "profile-demangled.json.gz") == profile_with(R"("A.b")"));
    CHECK(fs::is_empty(dir / "tmp"));
  }

  TempDir dir;
  TempDir tools;
};

}  // namespace

TEST_CASE("record passes its arguments untouched, and leaves only the profile") {
  const Studio studio;
  const Outcome outcome = run(studio.command(
      {"SAMPLY_RATE=250"}, {"--no-serve", "--", "printf", "%s|", "$HOME; *", "", "--help", "[a,b]"}));
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "$HOME; *||--help|[a,b]|");
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("--rate 250"));
  studio.expect_only_the_profile();
}

TEST_CASE("record --theorems has Lean write its trace, however Lean is run") {
  SKIP_UNLESS(fs::exists("/proc/self"), "needs Linux");
  const Studio studio;
  studio.tools.write("raw.json", read_unzipped(testdata("theorems/recording.json.gz")));
  studio.tools.write("trace.json", read_unzipped(testdata("theorems/trace.json.gz")));
  studio.dir.write("Any.lean", read_bytes(testdata("theorems/Proofs.lean")));
  // Like the real ones, Lake passes on only what follows "--", and Lean writes no trace after an error.
  for (const char* name : {"lean", "lake"}) {
    fs::permissions(studio.tools.write(name, R"sh(#!/bin/sh
      case "${0##*/} $1" in "lake env") shift; exec "$@";; "lake lean") [ "$3" = -- ] || exit 9; esac
      echo message
      [ -z "$ERRORS" ] || exit 1
      for word; do case $word in -Dtrace.profiler.output=*) cp "${0%/*}/trace.json" "${word#*=}"; esac; done)sh"),
                    fs::perms::owner_all);
  }
  Words words = GENERATE(Words{"lean", "Any.lean"}, Words{"lake", "env", "lean", "Any.lean"},
                         Words{"lake", "lean", "Any.lean"}, Words{"lake", "lean", "Any.lean", "--", "-j1"});
  words.insert(words.begin(), {"--no-serve", "--theorems", "-o", "p.json", "--"});
  const Outcome traced = run(studio.command({}, words));
  CHECK((traced.status == 0 && traced.out == "message\n"));
  CHECK_THAT(run_profilt({"top", studio.dir / "p.json", "--by", "theorem"}).out,
             Has("Any.lean:5   Outer.by_simp"));
  if (words[5] != "lean") return;

  const Outcome failed = run(studio.command({"ERRORS=1"}, words));
  CHECK((failed.status == 1 && failed.out == "message\n"));
  CHECK_THAT(failed.err, Has("names no theorems") && Has("its profile is kept"));
  words.erase(words.begin() + 1);
  CHECK_THAT(run(studio.command({}, words)).err, Has("record with --theorems"));
}

TEST_CASE("record --theorems runs nothing that it cannot trace") {
  const Studio studio;
  Words words = GENERATE(Words{"lake", "build"}, Words{"true", "A.lean"}, Words{"lean", "--version"},
                         Words{"lake", "exe", "lean", "A.lean"}, Words{"lean", "--run", "A.lean"},
                         Words{"lean", "-Dtrace.profiler.output=t.json", "A.lean"});
  words.insert(words.begin(), {"--theorems", "--"});
  CHECK(run(studio.command({}, words)).status == 2);
  CHECK_FALSE(fs::exists(studio.tools / "log"));
}

TEST_CASE("record names Lean's processes after their modules, with either recorder") {
  SKIP_UNLESS(fs::exists("/proc/self"), "needs Linux");
  const Studio studio;
  studio.tools.write("setup.json", R"({"name": "My.Slow"})");
  // It puts its own pid into the profile that the recorder will save.
  studio.tools.write(
      "work",
      R"sh(sed -i "s/\"pid\":\"[0-9.]*\"/\"pid\":\"$$.1\"/g; s/Proofs/lean/g" "${0%/*}/raw.json"; sleep 0.5; :)sh");
  studio.tools.write("raw.json", read_unzipped(testdata("theorems/recording.json.gz")));
  const Outcome outcome = run(studio.command(
      {GENERATE("REFUSE=", "REFUSE=samply")},
      {"--no-serve", "-o", "p.json", "--", "bash", "-c",
       R"(exec -a /bin/lean bash "$0work" SECRET.lean --setup "$0setup.json")", studio.tools / ""}));
  CHECK(outcome.status == 0);
  CHECK_THAT(run_profilt({"top", studio.dir / "p.json", "--by", "process"}).out, Has("  My.Slow\n"));
  CHECK_THAT(read_bytes(studio.dir / "p.json"), !Has("SECRET"));
}

TEST_CASE("record keeps a failing program's profile and reports its status") {
  const Studio studio;
  const auto [script, status] = GENERATE(std::pair("exit 3", 3), std::pair("kill -KILL $$", 128 + SIGKILL));
  const Outcome outcome = run(studio.command({}, {"--no-serve", "--", "sh", "-c", script}));
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, Has("exited with status " + std::to_string(status)));
  studio.expect_only_the_profile();
}

TEST_CASE("record writes each of several runs to a directory, and never among others") {
  const Studio studio;
  const Words command = studio.command({}, {"--runs", "2", "--out-dir", "runs", "--", "echo", "ran"});
  CHECK(run(command).out == "ran\nran\n");
  CHECK(studio.dir.files() == Words{"runs/run-1.json.gz", "runs/run-2.json.gz"});
  CHECK(read_unzipped(studio.dir / "runs/run-2.json.gz") == profile_with(R"("A.b")"));
  const Outcome again = run(command);
  CHECK((again.status == 1 && again.out.empty()));
  CHECK_THAT(again.err, Has("would count as one of the runs"));
  for (const Words& flags : {Words{"--runs", "2", "true"},
                             {"--out-dir", "d", "true"},
                             {"--runs", "2", "--out-dir", "d", "-o", "f", "true"}})
    CHECK(run(studio.command({}, flags)).status == 2);
}

TEST_CASE("a run that fails or is interrupted ends the series, and does not count") {
  const Studio studio;
  const auto [ending, status] = GENERATE(std::pair("exit 3", 3), std::pair("kill -INT $$", 128 + SIGINT));
  const std::string script = "mkdir once 2>/dev/null || " + std::string(ending);
  CHECK(run(studio.command({}, {"--runs", "3", "--out-dir", "runs", "--", "sh", "-c", script})).status ==
        status);
  CHECK(studio.dir.files() == Words{"runs/incomplete/run-2.json.gz", "runs/run-1.json.gz"});
}

TEST_CASE("record moves earlier recordings aside, and says where") {
  const Studio studio;
  const std::vector<std::string> command = studio.command({}, {"--no-serve", "-q", "--", "true"});
  for (const std::string number : {"1", "2"}) {
    studio.dir.write("profile-demangled.json.gz", "recording " + number);
    CHECK_THAT(run(command).err, Has("to profile-demangled.old" + number + ".json.gz"));
  }
  CHECK(read_bytes(studio.dir / "profile-demangled.old1.json.gz") == "recording 1");
  CHECK(read_bytes(studio.dir / "profile-demangled.old2.json.gz") == "recording 2");
  CHECK(studio.dir.files().size() == 3);
}

TEST_CASE("record runs the very program that it is given") {
  const Studio studio;
  // One looks like a variable to samply, and the other is also a shell's built-in command.
  for (const char* name : {"n=1/a=b", "cd"}) {
    const std::string path = studio.tools.write(name, "#!/bin/sh\nread -r line; echo \"ran $1 $line\"");
    fs::permissions(path, fs::perms::owner_all);
    const Outcome outcome =
        run(studio.command({}, {"--no-serve", "--", name[0] == 'c' ? name : path, "x=y"}), "input\n");
    CHECK(outcome.out == "ran x=y input\n");
    CHECK(outcome.status == 0);
  }
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("--profile-name=a=b"));
}

TEST_CASE("a program that survives Ctrl-C is waited for") {
  const Studio studio;
  Running recording(studio.command(
      {}, {"--no-serve", "--", "sh", "-c",
           "trap 'sleep 0.1; echo tidied; exit' INT; echo started; while :; do sleep 0.05; done"}));
  CHECK(recording.await_line("started") == "started");
  recording.signal(SIGINT);
  CHECK(recording.wait().out == "started\ntidied\n");
  studio.expect_only_the_profile();
}

TEST_CASE("Ctrl-C ends a recording, which is then served") {
  const Studio studio;
  Running recording(
      studio.command({}, {"-n", "--", "sh", "-c", "echo started; while :; do sleep 0.05; done"}));
  CHECK(recording.await_line("started") == "started");
  recording.signal(SIGINT);
  const std::string url = served_url(recording);
  CHECK(request("GET", url).body == read_bytes(studio.dir / "profile-demangled.json.gz"));
  recording.signal(SIGINT);
  CHECK(recording.wait().status == 0);
  studio.expect_only_the_profile();
}

TEST_CASE("SIGINT for profilt alone also ends the recording") {
  const Studio studio;
  // Between profilt and the program are samply and a shell.
  const std::string program = R"(parent() { sed -n 's/^PPid:\s*//p' /proc/$1/status; }
                                 kill -INT $(parent $(parent $PPID)); exec sleep 60)";
  SKIP_UNLESS(fs::exists("/proc/self/task"), "needs /proc");
  CHECK(run(studio.command({}, {"--no-serve", "--", "sh", "-c", "sleep 0.2; " + program})).status == 0);
  studio.expect_only_the_profile();
}

TEST_CASE("a terminated recording leaves no child and no file") {
  SKIP_UNLESS(fs::exists("/proc/self/task"), "needs /proc");
  const Studio studio;
  Words command =
      studio.command({}, {"--no-serve", "--", "sh", "-c", "echo started; while :; do sleep 0.05; done"});
  // Only profilt gets the signal. `cat` ends when every process that holds the pipe has gone.
  command.insert(
      command.begin(),
      {"bash", "-c", R"(exec 3< <(exec "$@"); read -r <&3; kill $!; timeout 20 cat <&3 && wait $!)", "-"});
  CHECK(run(command).status == 128 + SIGTERM);
  CHECK(studio.dir.files().empty());
  CHECK(fs::is_empty(studio.dir / "tmp"));
}

TEST_CASE("record turns to perf where the kernel refuses samply") {
  SKIP_UNLESS(kernel_may_refuse(), "this kernel refuses nothing");
  const Studio studio;
  const Outcome outcome = run(studio.command({"REFUSE=samply", "PROFILE_KEEP=1"},
                                             {"--no-serve", "--rate", "99", "--", "echo", "once"}));
  CHECK(outcome.out == "once\n");
  CHECK_THAT(outcome.err, Has("kernel refuses samply") && Has("Keeping intermediate files"));
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("-F 99") && Has("dwarf,65528") && Has("samply import"));
  CHECK(studio.dir.files().back().ends_with("/samply.log"));
}

TEST_CASE("the stack size reaches perf, and is said not to reach samply") {
  SKIP_UNLESS(kernel_may_refuse(), "this kernel refuses nothing");
  const Studio studio;
  const Words arguments{"--no-serve", "--stack-size", "4096", "--", "true"};
  CHECK_THAT(run(studio.command({}, arguments)).err, Has("--stack-size has no effect"));
  CHECK_THAT(run(studio.command({"REFUSE=samply"}, arguments)).err, Has("4.1 MB"));
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("dwarf,4096"));
  CHECK(run(studio.command({}, {"--stack-size", "65536", "--", "true"})).status == 2);
}

TEST_CASE("where perf is refused too, record passes on samply's advice") {
  SKIP_UNLESS(kernel_may_refuse(), "this kernel refuses nothing");
  const Studio studio;
  const Outcome outcome = run(studio.command({"REFUSE=samply,perf"}, {"--no-serve", "--", "echo", "ran"}));
  CHECK(outcome.status == 1);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err.substr(outcome.err.rfind("profilt: ")),
             Has("sysctl kernel.perf_event_paranoid=1") && Has("samply needs a lower level"));
  CHECK(studio.dir.files().empty());
}

TEST_CASE("Ctrl-C during the conversion keeps the recording") {
  const Studio studio;
  REQUIRE(mkfifo((studio.dir / "unread").c_str(), 0600) == 0);
  Words command = studio.command({}, {"--no-serve", "-o", "unread", "--", "true"});
  command.insert(command.begin(), {"sh", "-c", R"(exec "$@" 2>&1)", "-"});
  Running recording(command);
  CHECK_THAT(recording.await_line("Converting"), Has("recording"));
  recording.signal(SIGINT);
  CHECK_THAT(recording.wait().out, Has("the recording is kept in"));
  CHECK_THAT(studio.dir.files().at(0), Has("/profile.json.gz"));
}

TEST_CASE("record finds trouble before it runs the program") {
  const Studio studio;
  const auto complaint = [&](const Words& variables, const Words& arguments) {
    const Outcome outcome = run(studio.command(variables, arguments));
    CHECK(outcome.status != 0);
    CHECK(outcome.out.empty());
    return outcome.err;
  };
  CHECK_THAT(complaint({"PATH=/missing"}, {"--", "/bin/echo"}), Has("cargo install"));
  CHECK_THAT(complaint({}, {"--", "./missing"}), Has("not a program"));
  CHECK_THAT(complaint({}, {"-o", "missing/out.json", "--", "echo"}), Has("cannot create"));
  CHECK_THAT(complaint({"SERVE_PORT=http"}, {"--", "echo"}), Has("SERVE_PORT takes a whole number"));
}

TEST_CASE("the real recorders give a readable profile") {
  const TempDir dir;
  SKIP_UNLESS(installed("samply") && installed("perf") &&
                  run({"perf", "record", "-N", "-e", "cpu-clock:u", "-o", dir / "trial", "true"}).status == 0,
              "needs samply, and a perf that may record");
  REQUIRE(run({"c++", "-O1", "-g", testdata("busy.cpp"), "-o", dir / "busy"}).status == 0);
  const Outcome outcome =
      run_profilt({"record", "--no-serve", "-o", dir / "out.json", "--", dir / "busy", "100000000", "7"});
  INFO(outcome.err);
  CHECK(outcome.status == 7);
  CHECK(weights_of(dir / "out.json").at("Busy.work [boxed] (busy)").second > 10);
}

}  // namespace profilt::test
