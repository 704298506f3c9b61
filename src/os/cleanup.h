#pragma once

#include <functional>
#include <string>

namespace profilt {

/// Undoes something, such as a temporary file or a child process, on leaving scope or on a fatal signal.
class Cleanup {
 public:
  using Action = std::function<void()>;

  /// Calls `acquire`, which returns how to undo what it did. No signal is acted on in between.
  explicit Cleanup(const std::function<Action()>& acquire);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  /// Calls `keep`, and unless that throws, forgets the undoing. No signal is acted on in between.
  void dismiss(const Action& keep);

  /// Runs every Cleanup, newest first, for a program that is about to end. Other threads can begin no more.
  static void run_all();

  /// Runs them all, and then dies of `signal`.
  [[noreturn]] static void exit_by_signal(int signal);

 private:
  void undo();

  Action undo_;
};

/// A private directory for other programs' files.
class ScratchDirectory {
 public:
  ScratchDirectory();

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  /// Leaves the directory in place after all, and returns its path.
  std::string keep() {
    cleanup_.dismiss([] {});
    return path_;
  }

 private:
  std::string path_;
  Cleanup cleanup_;
};

/// TMPDIR, or /tmp, or in a container that has none the current directory.
std::string temporary_directory();

}  // namespace profilt
