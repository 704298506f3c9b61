#include "os/cleanup.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <vector>

#include "os/file.h"

namespace profilt {
namespace {

struct Registry {
  std::mutex mutex;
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
  if (undo_) undo_();
  std::erase(registry().live, this);
}

void Cleanup::dismiss(const Action& keep) {
  const std::lock_guard lock(registry().mutex);
  keep();
  undo_ = nullptr;
}

void Cleanup::exit_by_signal(int signal) {
  registry().mutex.lock();
  for (auto cleanup = registry().live.rbegin(); cleanup != registry().live.rend(); ++cleanup) {
    if ((*cleanup)->undo_) (*cleanup)->undo_();
  }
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
  return directory != nullptr && *directory != '\0' ? directory : "/tmp";
}

}  // namespace profilt
