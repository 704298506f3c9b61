#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/cleanup.h"

namespace profilt {

struct ProcessOptions {
  /// If set, stdout and stderr go to this file, stdin is empty, and the terminal's signals do not reach it.
  std::string log;
  /// Environment variables to withhold.
  std::vector<std::string> unset;
};

/// A child process, started without a shell. Unless it has ended, it is stopped with all its descendants when
/// this object dies or a signal ends the program.
class Process {
 public:
  /// Throws Error if it cannot be started.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});

  [[nodiscard]] bool running() const;

  /// Returns the exit status, or 128 plus the signal.
  int wait();

  /// Sends SIGINT to the programs that this one started, after a moment in case the whole process group has
  /// just had one: a second would cut their clean-up short. May be called during `wait`.
  void interrupt_children() const;

  /// The words of each process that descends from this one now. Only Linux tells.
  [[nodiscard]] std::map<pid_t, std::vector<std::string>> commands_of_descendants() const;

 private:
  pid_t pid_ = 0;
  Cleanup cleanup_;
};

/// Runs a helper quietly, with its output in `log`. Returns that output, on one line, if it failed.
std::optional<std::string> failure_of(const std::vector<std::string>& command, const std::string& log);

/// Starts a program that may outlive us. Throws Error.
void launch(const std::vector<std::string>& command);

/// The path of `program`, looked up in PATH as a shell would, or "" if it cannot be run.
std::string find_program(const std::string& program);

inline bool can_run(const std::string& program) { return !find_program(program).empty(); }

/// The value of a variable, or "".
std::string environment(const char* name);

}  // namespace profilt
