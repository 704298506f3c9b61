#include "support/run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

extern char** environ;

namespace profilt::test {

Running::Running(std::vector<std::string> command, std::string_view input) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, streams_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, streams_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, streams_.write("err", "").c_str(), O_WRONLY, 0);

  // A shell's background jobs ignore SIGINT, and the tests may be one.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  const int error = posix_spawnp(&pid_, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);
}

Running::~Running() {
  if (pid_ == 0) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Running::signal(int number) const { kill(-pid_, number); }

std::string Running::await_line(std::string_view text) const {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    std::istringstream lines(read_bytes(streams_ / "out"));
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      if (line.find(text) != std::string::npos) return line;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw std::runtime_error("no line with " + std::string(text) + "; stderr: " + read_bytes(streams_ / "err"));
}

Outcome Running::wait() {
  int status = 0;
  waitpid(pid_, &status, 0);
  kill(-std::exchange(pid_, 0), SIGKILL);  // Whatever it left running.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_bytes(streams_ / "out"),
          read_bytes(streams_ / "err")};
}

std::string profilt_binary() { return PROFILT_BINARY; }

Outcome run(std::vector<std::string> command, std::string_view input) {
  return Running(std::move(command), input).wait();
}

Outcome run_profilt(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), profilt_binary());
  return run(std::move(arguments), input);
}

Outcome run_shell(const TempDir& dir, const std::string& script, std::string_view input) {
  return run(
      {"bash", "-c", R"(cd "$0" || exit; PATH="${1%/*}:$PATH"; )" + script, dir.path(), profilt_binary()},
      input);
}

std::string dom_after_scripts(const std::string& url) {
  const TempDir home;
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--no-proxy-server",
                                   "--user-data-dir=" + home.path(),
                                   "--virtual-time-budget=10000",
                                   "--dump-dom",
                                   url};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // Chromium's sandbox refuses root.
  return run(command).out;
}

bool installed(const std::string& program) {
  return run({"sh", "-c", "command -v \"$0\"", program}).status == 0;
}

}  // namespace profilt::test
