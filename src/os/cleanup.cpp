#include "os/cleanup.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <utility>
#include <vector>

#include "os/file.h"

namespace profilt {
namespace {

struct Registry {
  std::recursive_mutex mutex;  // An action that runs out of memory leads to `run_all`.
  std::vector<Cleanup*> live;
};

Registry& registry() {
  // Never destroyed: a signal may arrive while the program exits.
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace

Cleanup::Cleanup(const std::function<Action()>& acquire) {
  const std::lock_guard lock(registry().mutex);
  registry().live.reserve(registry().live.size() + 1);
  undo_ = acquire();
  registry().live.push_back(this);
}

Cleanup::~Cleanup() {
  const std::lock_guard lock(registry().mutex);
  undo();
  std::erase(registry().live, this);
}

void Cleanup::dismiss(const Action& keep) {
  const std::lock_guard lock(registry().mutex);
  keep();
  undo_ = nullptr;
}

void Cleanup::undo() {
  if (const Action action = std::exchange(undo_, nullptr)) action();
}

void Cleanup::run_all() {
  registry().mutex.lock();
  for (auto cleanup = registry().live.rbegin(); cleanup != registry().live.rend(); ++cleanup)
    (*cleanup)->undo();
}

void Cleanup::exit_by_signal(int signal) {
  run_all();
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  _exit(128 + signal);
}

ScratchDirectory::ScratchDirectory()
    : path_(temporary_directory() + "/profilt-XXXXXX"), cleanup_([this] {
        if (mkdtemp(path_.data()) == nullptr) throw_system_error(temporary_directory(), "create a directory");
        return [this] {
          std::error_code ignored;
          std::filesystem::remove_all(path_, ignored);
        };
      }) {}

std::string temporary_directory() {
  const char* directory = std::getenv("TMPDIR");
  if (directory != nullptr && *directory != '\0') return directory;
  return access("/tmp", F_OK) == 0 ? "/tmp" : ".";
}

}  // namespace profilt
