#include "os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#ifdef __APPLE__
#include <libproc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include "os/file.h"

extern char** environ;

namespace profilt {
namespace {

pid_t spawn(std::vector<std::string> command, const ProcessOptions& options) {
  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (std::count(options.unset.begin(), options.unset.end(), text.substr(0, text.find('='))) == 0) {
      environment.push_back(*variable);
    }
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  if (!options.log.empty()) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, options.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, arguments.front(), &files, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  if (error != 0) throw_system_error(command.front(), "run");
  return pid;
}

void add_children(pid_t parent, std::vector<pid_t>& found) {
#ifdef __APPLE__
  std::vector<pid_t> children(4096);
  proc_listchildpids(parent, children.data(), static_cast<int>(children.size() * sizeof(pid_t)));
  found.insert(found.end(), children.begin(), std::find(children.begin(), children.end(), 0));
#else
  std::error_code gone;
  std::filesystem::directory_iterator task("/proc/" + std::to_string(parent) + "/task", gone);
  for (; task != std::filesystem::directory_iterator(); task.increment(gone)) {
    std::ifstream children(task->path() / "children");
    for (pid_t child = 0; children >> child;) found.push_back(child);
  }
#endif
}

std::vector<pid_t> descendants(pid_t root) {
  std::vector<pid_t> found;
  add_children(root, found);
  for (std::size_t next = 0; next < found.size(); ++next) add_children(found[next], found);
  return found;
}

/// Leaves the process to be reaped, so that its number cannot be reused yet.
bool has_ended(pid_t pid, int flags) {
  siginfo_t info{};
  while (waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOWAIT | flags) != 0) {
    if (errno != EINTR) return true;
  }
  return info.si_pid != 0;
}

void stop(pid_t pid) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const pid_t child : descendants(pid)) kill(child, signal);
    kill(pid, signal);
    for (int waited = 0; waited < 1000 && !has_ended(pid, WNOHANG); ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  waitpid(pid, nullptr, 0);
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options)
    : cleanup_([&] {
        pid_ = spawn(command, options);
        return [this] { stop(pid_); };
      }) {}

bool Process::running() const { return !has_ended(pid_, WNOHANG); }

int Process::wait() {
  has_ended(pid_, 0);
  int status = 0;
  cleanup_.dismiss([&] { waitpid(pid_, &status, 0); });
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void Process::interrupt_children() const {
  const std::vector<pid_t> before = descendants(pid_);
  for (int waited = 0; waited < 30 && running(); ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  for (const pid_t child : descendants(pid_)) {
    if (std::count(before.begin(), before.end(), child) > 0) kill(child, SIGINT);
  }
}

std::map<pid_t, std::vector<std::string>> Process::commands_of_descendants() const {
  std::map<pid_t, std::vector<std::string>> commands;
  for (const pid_t child : descendants(pid_)) {
    std::ifstream words("/proc/" + std::to_string(child) + "/cmdline");
    for (std::string word; std::getline(words, word, '\0');) commands[child].push_back(word);
  }
  return commands;
}

std::optional<std::string> failure_of(const std::vector<std::string>& command, const std::string& log) {
  if (Process(command, {.log = log}).wait() == 0) return std::nullopt;
  std::string text;
  std::ifstream file(log);
  for (std::string word; file >> word;) text += (text.empty() ? "" : " ") + word;
  return text;
}

void launch(const std::vector<std::string>& command) { spawn(command, {.log = "/dev/null"}); }

std::string find_program(const std::string& program) {
  const auto runnable = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (program.find('/') != std::string::npos) return runnable(program) ? program : "";
  const char* variable = std::getenv("PATH");
  std::istringstream path(variable != nullptr ? variable : "/bin:/usr/bin");
  for (std::string directory; std::getline(path, directory, ':');) {
    if (const auto candidate = std::filesystem::path(directory) / program; runnable(candidate))
      return candidate;
  }
  return "";
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace profilt
