#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/http.h"
#include "support/profiles.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string served_url(const Running& server) {
  const std::string prefix = "https://profiler.firefox.com/from-url/";
  const std::string link = server.await_line(prefix);
  return url_decoded(link.substr(prefix.size(), link.size() - prefix.size() - 1));
}

/// A directory to record in, with its own TMPDIR, and with stand-ins for the recorders on its PATH.
struct Studio {
  Studio() {
    fs::create_directory(dir / "tmp");
    tools.write("raw.json", profile_with(R"("l_A_b")"));
    // Like the real ones, they outlive Ctrl-C, save a profile and exit with the program's status.
    const std::string recorder = R"(#!/bin/sh
      here=${0%/*}
      echo "${0##*/} $*" >> "$here/log"
      [ "${0##*/} $1" = "samply record" ] && [ -n "$REFUSE" ] && exit 1
      trap : INT
      while [ $# -gt 0 ] && [ "$1" != -- ]; do [ "$1" = -o ] && out=$2; shift; done
      [ $# -gt 0 ] && shift
      "$@"
      status=$?
      cp "$here/raw.json" "$out"
      exit $status)";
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

TEST_CASE("serve offers one rewritten file, to local names only") {
  const TempDir dir;
  const std::string profile = dir.write("p.json", profile_with(R"("l_A_b")"));
  fs::create_directory(dir / "tmp");
  Running server({"env", "TMPDIR=" + dir / "tmp", profilt_binary(), "serve", profile, "-n"});
  const std::string url = served_url(server);
  REQUIRE(url.starts_with("http://127.0.0.1:"));
  const std::string origin = url.substr(0, url.find('/', 8));

  const Reply reply = request("GET", url);
  CHECK(reply.body == profile_with(R"("A.b")"));
  CHECK(reply.headers.at("Access-Control-Allow-Origin") == "*");
  CHECK(request("GET", url, {{"Range", "bytes=5-99999"}}).body == reply.body);
  CHECK(request("OPTIONS", url).status == 204);
  CHECK(request("GET", url, {{"Host", "localhost.example"}}).status == 403);
  for (const std::string& other : {origin + "/", origin + "/profile.json", url + "/../p.json"}) {
    CHECK(request("GET", other).status == 404);
    CHECK_FALSE(request("GET", other).headers.contains("Access-Control-Allow-Origin"));
  }
  CHECK_THAT(run_profilt({"serve", profile, "-n", "-P", origin.substr(origin.rfind(':') + 1)}).err,
             Has("cannot listen on port"));

  server.signal(SIGINT);
  CHECK(server.wait().status == 0);
  CHECK(dir.files() == Words{"p.json"});
  CHECK(read_bytes(profile) == profile_with(R"("l_A_b")"));
}

TEST_CASE("a page from another origin can fetch the served profile", "[browser]") {
  SKIP_UNLESS(installed("chromium"), "needs chromium");
  const TempDir dir;
  const std::string profile = profile_with(R"("l_A_b")");
  const Running server({"env", "TMPDIR=" + dir.path(), profilt_binary(), "serve", "-n",
                        dir.write("p.json.gz", gzipped(profile.substr(0, 9)) + gzipped(profile.substr(9)))});
  const MockServer site([url = served_url(server)](const std::string&) {
    return "<body><script>fetch('" + url +
           "').then(r => r.json()).then(p => document.body.textContent = 'got ' + "
           "p.threads[0].stringArray)</script>";
  });
  CHECK_THAT(dom_after_scripts(site.url() + "/token"), Has("got A.b"));
}

TEST_CASE("record passes its arguments untouched, and leaves only the profile") {
  const Studio studio;
  const Outcome outcome = run(studio.command(
      {"SAMPLY_RATE=250"}, {"--no-serve", "--", "printf", "%s|", "$HOME; *", "", "--help", "[a,b]"}));
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "$HOME; *||--help|[a,b]|");
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("--rate 250"));
  studio.expect_only_the_profile();
}

TEST_CASE("record keeps a failing program's profile and reports its status") {
  const Studio studio;
  const Outcome outcome = run(studio.command({}, {"--no-serve", "--", "sh", "-c", "exit 3"}));
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.err, Has("exited with status 3"));
  studio.expect_only_the_profile();
}

TEST_CASE("Ctrl-C ends a recording, which is then served") {
  const Studio studio;
  Running recording(studio.command({}, {"-n", "--", "sh", "-c", "echo started; exec sleep 60"}));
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
  // The program's grandparent is profilt.
  const std::string program = R"(kill -INT $(sed -n 's/^PPid://p' /proc/$PPID/status); exec sleep 60)";
  SKIP_UNLESS(fs::exists("/proc/self/task"), "needs /proc");
  CHECK(run(studio.command({}, {"--no-serve", "--", "sh", "-c", "sleep 0.2; " + program})).status == 0);
  studio.expect_only_the_profile();
}

TEST_CASE("a terminated recording leaves no child and no file") {
  SKIP_UNLESS(fs::exists("/proc/self/task"), "needs /proc");
  const Studio studio;
  Words command = studio.command({}, {"--no-serve", "--", "sh", "-c", "echo started; exec sleep 60"});
  // Only profilt gets the signal. `cat` ends when every process that holds the pipe has gone.
  command.insert(
      command.begin(),
      {"bash", "-c", R"(exec 3< <(exec "$@"); read -r <&3; kill $!; timeout 20 cat <&3 && wait $!)", "-"});
  CHECK(run(command).status == 128 + SIGTERM);
  CHECK(studio.dir.files().empty());
  CHECK(fs::is_empty(studio.dir / "tmp"));
}

TEST_CASE("record turns to perf where the kernel refuses samply") {
  SKIP_UNLESS(
      fs::exists("/proc/sys/kernel") && std::stoi(read_bytes("/proc/sys/kernel/perf_event_paranoid")) > 1,
      "this kernel refuses nothing");
  const Studio studio;
  const Outcome outcome = run(
      studio.command({"REFUSE=1", "PROFILE_KEEP=1"}, {"--no-serve", "--rate", "99", "--", "echo", "once"}));
  CHECK(outcome.out == "once\n");
  CHECK_THAT(outcome.err, Has("kernel refuses samply") && Has("Keeping intermediate files"));
  CHECK_THAT(read_bytes(studio.tools / "log"), Has("-F 99") && Has("samply import"));
  CHECK(studio.dir.files().back().ends_with("/samply.log"));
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
