// Cleaning up takes locks, which a signal handler may not. So the handler only wakes a thread.

#include "os/signals.h"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "os/cleanup.h"
#include "os/file.h"
#include "os/mapping.h"

namespace profilt {
namespace {

constexpr const char* kOutOfMemory = "out of memory; allow more, or use a smaller input";

std::array<int, 2> wake_pipe;

std::mutex interruption_mutex;
Interruption::Handler* interruption;

struct Event {
  int signal;
  pid_t sender;
  bool is_fault;
};

/// Linux gives a terminal's signal no sender. macOS gives it one, so there a signal is taken for the
/// terminal's if a Ctrl-C would have come to this process.
bool is_from_terminal([[maybe_unused]] const Event& event) {
#ifdef __linux__
  return event.sender == 0;
#else
  const File terminal(open("/dev/tty", O_RDONLY | O_CLOEXEC), "/dev/tty");
  return tcgetpgrp(terminal.descriptor()) == getpgrp();
#endif
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  const Event event{signal, info->si_pid, signal == SIGBUS && info->si_code != SI_USER};
  [[maybe_unused]] const ssize_t ignored = write(wake_pipe[1], &event, sizeof event);
  while (event.is_fault) pause();  // Returning would only repeat it.
  errno = saved;
}

/// For failures that cannot be thrown.
[[noreturn]] void fail(std::string_view message) {
  Cleanup::run_all();
  std::fputs("profilt: ", stderr);
  for (const char c : message)
    std::fputc(static_cast<unsigned char>(c) < ' ' ? '?' : c, stderr);  // It may quote a path.
  std::fputc('\n', stderr);
  _exit(1);
}

[[noreturn]] void fail_on_mapping() {
  try {
    Mapping::check_all();
  } catch (const ChangedMapping& error) {
    fail(error.what());
  }
  fail("a binary or its debug file was truncated meanwhile, or its disk failed; run again");
}

/// An allocation may fail where nothing can be thrown, as in a destructor.
[[noreturn]] void on_terminate() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    fail(kOutOfMemory);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "profilt: %s\n", error.what());
  }
  Cleanup::exit_by_signal(SIGABRT);
}

void watch() {
  Event event{};
  while (read(wake_pipe[0], &event, sizeof event) == sizeof event) {
    if (event.is_fault) fail_on_mapping();
    const std::lock_guard lock(interruption_mutex);
    if (event.signal != SIGINT || interruption == nullptr) Cleanup::exit_by_signal(event.signal);
    (*interruption)(is_from_terminal(event));
  }
}

void catch_unless_ignored(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_sigaction = handler;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void handle_signals() {
  // Otherwise this pipe, or a user's file, could take the number of a closed stderr and receive our messages.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) < 0) open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  if (pipe(wake_pipe.data()) != 0) throw_system_error("signals", "create a pipe");
  for (const int end : wake_pipe) fcntl(end, F_SETFD, FD_CLOEXEC);
  try {
    std::thread(watch).detach();
  } catch (const std::system_error&) {
    fail("out of memory or of threads; allow more");
  }
  std::set_terminate(on_terminate);
  std::atexit(Cleanup::run_all);  // libdw and libiberty exit when they are out of memory.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGBUS})
    catch_unless_ignored(signal, on_signal);
  // Caught rather than ignored, which child processes would inherit. The write that raised them fails.
  for (const int signal : {SIGPIPE, SIGXFSZ}) catch_unless_ignored(signal, [](int, siginfo_t*, void*) {});
}

Interruption::Interruption(Handler handler) : handler_(std::move(handler)) {
  const std::lock_guard lock(interruption_mutex);
  interruption = &handler_;
}

Interruption::~Interruption() {
  const std::lock_guard lock(interruption_mutex);
  interruption = nullptr;
}

}  // namespace profilt
