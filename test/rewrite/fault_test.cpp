// Whatever goes wrong, a file ends wholly old or wholly new.

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

#include "cli/command.h"
#include "cli/options/parser.h"
#include "os/file.h"
#include "support/catch.h"
#include "support/profiles.h"
#include "support/program.h"
#include "support/run.h"

namespace profilt::test {
namespace {

/// While it lives, the system call of the given number fails, counting all kinds together.
class FailingCall {
 public:
  explicit FailingCall(int number) {
    countdown = number;
    system_calls.read = [](int fd, void* to, std::size_t size) { return due() ? -1 : read(fd, to, size); };
    system_calls.pread = [](int fd, void* to, std::size_t size, off_t at) {
      return due() ? -1 : pread(fd, to, size, at);
    };
    system_calls.write = [](int fd, const void* from, std::size_t size) {
      return due() ? -1 : write(fd, from, size / 2 + 1);  // Short writes are no failure.
    };
    system_calls.fsync = [](int) { return due() ? -1 : 0; };
    system_calls.close = [](int fd) { return close(fd) != 0 || due() ? -1 : 0; };
    system_calls.rename = [](const char* from, const char* to) { return due() ? -1 : rename(from, to); };
  }
  ~FailingCall() { system_calls = {}; }

  static bool happened() { return countdown < 0; }

 private:
  static bool due() {
    errno = EIO;
    return countdown-- == 0;
  }

  static inline std::atomic<int> countdown;
};

std::string long_profile(const std::string& name, int entries) {
  std::string table = '"' + name + '"';
  for (int i = 1; i < entries; ++i) table += ",\"" + name + std::to_string(i) + '"';
  return profile_with(table);
}

/// Three chunks long.
std::string padded_profile(const std::string& name) {
  return profile_with('"' + name + "\",\"" + std::string(600'000, '-') + "\",\"" + name + '"');
}

/// Rewrites `bytes` in place. If that fails, the file must be untouched and alone.
bool survives(const TempDir& dir, const std::string& name, const std::string& bytes,
              const std::function<void()>& action) {
  dir.write(name, bytes);
  const std::vector<std::string> before = dir.files();
  bool done = true;
  try {
    action();
  } catch (const Error& error) {
    REQUIRE_THAT(error.what(), Has(name));
    REQUIRE((read_bytes(dir / name) == bytes));
    done = false;
  }
  REQUIRE(dir.files() == before);
  return done;
}

Outcome shell(const std::string& script, const TempDir& dir) {
  return run({"bash", "-o", "pipefail", "-c", script, profilt_binary(), dir.path()});
}

/// Runs a command in this process, where its system calls can be replaced. "IN" and "OUT" are files in `dir`.
void run_here(std::vector<std::string> words, const TempDir& dir) {
  for (std::string& word : words) word = word == "IN" ? dir / "in" : word == "OUT" ? dir / "out.gz" : word;
  for (const auto& command : cli::all_commands()) {
    if (command->usage().name != words.front()) continue;
    cli::parse(command->usage(), {words.begin() + 1, words.end()});
    if (OutputGuard guard; command->run(guard) != 0) throw Error("it has said why it failed");
    return;
  }
  FAIL("no such command");
}

std::vector<std::vector<std::string>> jobs_of_several_passes() {
  return {{"rewrite", "IN", "-o", "OUT", "-q"},
          {"rewrite", "IN", "-o", "OUT", "-q", "--range", "0.1..0.2", "--scrub"},
          {"rewrite", "IN", "-o", "OUT", "-q", "--max-size", "1M"},
          {"merge", "IN", "IN", "-o", "OUT", "-q"},
          {"export", "IN", "-o", "OUT", "--format", "pprof"},
          {"export", "IN", "-o", "OUT", "--format", "callgrind"}};
}

std::string small_recording() { return gzipped(read_bytes(testdata("demo-viewer-v75.json"))); }

}  // namespace

TEST_CASE("each read, write, sync, close and rename may fail", "[threads]") {
  const std::string name = GENERATE("p.json", "p.json.gz", "p.jslb");
  const int threads = GENERATE(1, 2);
  const std::string text =
      name == "p.jslb" ? read_bytes(testdata("demo-viewer-v70.jslb")) : padded_profile("l_A_b");
  const std::string bytes = name == "p.json.gz" ? gzipped(text) : text;
  const TempDir dir;
  rewrite(dir.write(name, bytes), dir / name);
  const std::string expected = read_bytes(dir / name);

  std::string errors;
  for (int number = 0; number == 0 || FailingCall::happened(); ++number) {
    const bool done = survives(dir, name, bytes, [&] {
      const FailingCall failing(number);
      try {
        rewrite(dir / name, dir / name, {.threads = threads});
      } catch (const Error& error) {
        errors += error.what();
        throw;
      }
    });
    if (done) REQUIRE((read_bytes(dir / name) == expected));
  }
  if (threads > 1) return;  // The number of calls then varies from run to run, so one may be passed over.
  for (const char* action : {"read", "write", "sync", "finish writing", "replace"}) {
    CHECK_THAT(errors, Has(std::string("cannot ") + action));
  }
}

TEST_CASE("each system call of an edit, a merge or an export may fail") {
  const std::vector<std::string> job = GENERATE(from_range(jobs_of_several_passes()));
  CAPTURE(job);
  const TempDir dir;
  dir.write("in", small_recording());
  run_here(job, dir);
  const std::string expected = read_bytes(dir / "out.gz");

  int failures = 0;
  for (int number = 0; number == 0 || FailingCall::happened(); ++number) {
    dir.write("out.gz", "old");
    try {
      const FailingCall failing(number);
      run_here(job, dir);
      REQUIRE((read_bytes(dir / "out.gz") == expected));
    } catch (const Error&) {
      REQUIRE(read_bytes(dir / "out.gz") == "old");
      ++failures;
    }
    REQUIRE(dir.files().size() == 2);
  }
  CHECK(failures > 5);
}

TEST_CASE("an input that is written to at any read fails the job") {
  const std::vector<std::string> job = GENERATE(from_range(jobs_of_several_passes()));
  CAPTURE(job);
  const TempDir dir;
  static std::string path;
  static std::atomic<int> reads_left;
  int number = 0;
  for (bool was_written = true; was_written; ++number) {
    path = dir.write("in", small_recording());
    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
    reads_left = number;
    system_calls.pread = [](int fd, void* to, std::size_t size, off_t at) {
      // The same first byte, so that the contents give nothing away.
      if (reads_left-- == 0) std::fstream(path, std::ios::in | std::ios::out).put('\x1f');
      return pread(fd, to, size, at);
    };
    bool failed = false;
    try {
      run_here(job, dir);
    } catch (const Error&) {
      failed = true;
    }
    system_calls = {};
    was_written = reads_left < 0;
    REQUIRE(failed == was_written);
    REQUIRE(dir.files().size() == (failed ? 1 : 2));
  }
  CHECK(number > 2);
}

TEST_CASE("a binary that is truncated or changed while it is in use fails the run, and leaves nothing") {
  NEEDS_ELF();
  const std::string damage = GENERATE(": >busy", "echo >>busy");
  const Program program;
  program.dir.write("first.json", program.profile({program.call}).dump());
  // The pipe is opened only after the first profile has had the binary mapped.
  const Outcome outcome = run_shell(program.dir, R"(mkfifo second.json
      profilt first.json second.json --out-dir out -j1 &
      { )" + damage + R"(; cat first.json; } >second.json
      wait $!; echo $?; ls -A out)");
  CHECK(outcome.out == "1\nfirst.json\n");
  CHECK_THAT(outcome.err, Has("busy: another program truncated or changed it"));
}

TEST_CASE("a profile cut at any byte is refused") {
  std::string text = profile_with(R"("l_A_b","λ\u00e9",1.5e3,null)");
  text.pop_back();
  const TempDir dir;
  for (const std::string& whole : {text, gzipped(text)}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      CHECK_FALSE(
          survives(dir, "p.json", whole.substr(0, size), [&] { rewrite(dir / "p.json", dir / "p.json"); }));
    }
  }
}

TEST_CASE("a flipped bit in gzip data is refused, unless it means nothing") {
  const std::string zipped = gzipped(long_profile("l_A_b", 20));
  const TempDir dir;
  std::size_t refused = 0;
  for (std::size_t bit = 0; bit < 8 * zipped.size(); ++bit) {
    std::string damaged = zipped;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    if (survives(dir, "p.gz", damaged, [&] { rewrite(dir / "p.gz", dir / "p.gz"); })) {
      REQUIRE(without_symbols(read_unzipped(dir / "p.gz")) == long_profile("A.b", 20));
    } else {
      ++refused;
    }
  }
  CHECK(refused > 7 * zipped.size());
}

TEST_CASE("a file that grows while it is rewritten is left alone") {
  const TempDir dir;
  static std::string path;
  path = dir.write("p.json", profile_with(R"("l_A_b")"));
  system_calls.fsync = [](int) { return truncate(path.c_str(), 1000); };
  CHECK_THROWS_WITH(rewrite(path, path), Has("another program changed it"));
  system_calls = {};
  CHECK(read_bytes(path).size() == 1000);
}

TEST_CASE("a signal leaves each file of a busy batch whole, and running again finishes it", "[threads]") {
  SKIP_UNLESS(access("/dev/fd/0", F_OK) == 0, "needs /dev/fd");
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL);
  const std::string before = gzipped(padded_profile("l_A_b"));
  const std::string after = padded_profile("A.b");
  const TempDir dir;
  constexpr int kFiles = 12;
  for (int i = 0; i < kFiles; ++i) dir.write("p" + std::to_string(10 + i) + ".json.gz", before);

  // A line for each missing file fills the pipe, which nobody reads, so the batch cannot end before the
  // signal.
  std::vector<std::string> command{"bash",
                                   "-c",
                                   R"(exec "$@" 2> >(trap "" INT TERM HUP; sleep 60))",
                                   "-",
                                   profilt_binary(),
                                   dir.path(),
                                   "--in-place",
                                   "-j3"};
  for (int i = 0; i < 1000; ++i) command.push_back(dir / ("missing" + std::to_string(i)));
  Running batch(command);
  while (read_bytes(dir / "p11.json.gz") == before)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  batch.signal(signal);
  CHECK(batch.wait().status == 128 + signal);

  if (signal != SIGKILL) CHECK(dir.files().size() == kFiles);
  for (const std::string& name : dir.files()) {
    if (name.ends_with(".gz"))
      CHECK((read_bytes(dir / name) == before || without_symbols(read_unzipped(dir / name)) == after));
  }
  CHECK(run_profilt({dir.path(), "--in-place"}).status == 0);
  for (const std::string& name : dir.files()) {
    if (name.ends_with(".gz")) CHECK((without_symbols(read_unzipped(dir / name)) == after));
  }
}

TEST_CASE("a signal removes the temporary file of a stalled rewrite") {
  SKIP_UNLESS(access("/dev/fd/0", F_OK) == 0, "needs /dev/fd");
  const TempDir dir;
  const std::string unfinished = long_profile("l_A_b", 2000).substr(0, 10'000);
  Running stalled({"bash", "-c", R"(exec "$0" - -o "$1/out.json" < <(trap "" TERM; printf %s "$2"; sleep 5))",
                   profilt_binary(), dir.path(), unfinished});
  while (dir.files().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  stalled.signal(SIGTERM);
  CHECK(stalled.wait().status == 128 + SIGTERM);
  CHECK(dir.files().empty());
}

TEST_CASE("a full disk leaves the destination as it was") {
  const TempDir dir;
  dir.write("in.json", long_profile("l_A_b", 5000));
  dir.write("out.json", "old");
  const Outcome outcome = shell(R"(ulimit -f 8; "$0" "$1/in.json" -o "$1/out.json")", dir);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Has("out.json: cannot write") && Has("free some space"));
  CHECK(read_bytes(dir / "out.json") == "old");
  CHECK(dir.files().size() == 2);
}

// Too slow for every run, and sanitizers cannot start under a memory cap: build/test/profilt_tests '[large]'
TEST_CASE("huge inputs are rewritten in 256 MB", "[.large]") {
  SKIP_UNLESS(installed("igzip"), "needs igzip");
  const std::string generators = R"(
    repeat() { { yes "$1" || true; } | { tr -d '\n' || true; } | head -c "$2"; }
    text() { printf '{"meta":{},"threads":[{"stringArray":["'; repeat aaaaaaaaaaaaaaaa 1000000000; echo "\",\"$1\"]}]}"; }
    numbers() { printf '{"meta":{},"threads":[{"x":['; repeat 1,22,333,4444,5,0,0, 5000000000; echo "0],\"stringArray\":[\"$1\"]$2}]}"; }
    symbols() { printf '{"meta":{},"threads":[{"stringArray":['; repeat '"l_A_b",' 200000000; echo '""]}]}'; }
    capped() { (ulimit -v 262144; "$0" -j16 "$@"); }
  )";
  const TempDir dir;
  CHECK(shell(generators + "text l_A_b | capped - | cmp - <(text A.b)", dir).status == 0);
  CHECK(shell(generators + R"(numbers l_A_b '' | igzip -1 > "$1/p.json.gz" && capped "$1" --in-place &&
                              igzip -dc "$1/p.json.gz" | cmp - <(numbers A.b ',"symbolsOfStrings":[[0,648165309,"l_A_b"]]'))",
              dir)
            .status == 0);
  CHECK(shell(generators + R"(symbols | igzip -1 > "$1/p.json.gz" && capped "$1" --in-place)", dir).status ==
        0);
  CHECK_THAT(shell(generators + "repeat '[[[[[[[[' 1000000000 | capped -", dir).err, Has("1,024 deep"));
}

TEST_CASE("under any limit on memory, a job gives its usual result or says that it ran out", "[.large]") {
  const std::string job =
      GENERATE("profilt raw.json", "profilt lean.json.gz --scrub --max-size 100k",
               "profilt merge lean.json.gz lean.json.gz", "profilt export lean.json.gz --format pprof");
  const Program program({"-g", "-gz"});
  program.dir.write("raw.json", program.profile({program.call}).dump());
  program.dir.write("lean.json.gz", read_bytes(testdata("lean.json.gz")));
  const auto run_within = [&](const std::string& limit, const std::string& command) {
    return run_shell(program.dir, "rm -rf out; mkdir out; export TMPDIR=out; (ulimit -v " + limit +
                                      "; exec " + command +
                                      ") >/dev/null; status=$?; ls -A out; exit $status");
  };
  const Outcome usual = run_within("unlimited", job + " -o out/p.gz");
  CAPTURE(usual.err);
  REQUIRE(usual.status == 0);
  const std::string expected = read_bytes(program.dir / "out/p.gz");

  // The least in which it starts, closely, since a small job needs little more.
  int kilobytes = 4000;
  for (const int stride : {1000, 50}) {
    while (run_within(std::to_string(kilobytes + stride), "profilt --version").status != 0)
      kilobytes += stride;
  }
  kilobytes += 50;
  int failures = 0;
  // Closely enough to meet the moment when libdw first needs a deep stack.
  const int step = job == "profilt raw.json" ? 40 : 200;
  for (int successes = 0; successes < 3; kilobytes += step) {
    const Outcome outcome = run_within(std::to_string(kilobytes), job + " -o out/p.gz");
    CAPTURE(job, kilobytes, outcome.err);
    if (outcome.status == 0) {
      REQUIRE((read_bytes(program.dir / "out/p.gz") == expected));
      ++successes;
    } else {
      REQUIRE(outcome.status == 1);
      REQUIRE_THAT(outcome.err, Has("memory"));
      REQUIRE(outcome.out.empty());
      ++failures;
    }
  }
  CHECK(failures > 0);
}

}  // namespace profilt::test
