#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace profilt::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// A program running in a process group of its own, with its output going to files. Killed if not waited for.
class Running {
 public:
  explicit Running(std::vector<std::string> command, std::string_view input = "");
  ~Running();

  /// Signals the whole group, as a terminal does.
  void signal(int number) const;

  /// Waits until stdout holds a whole line with `text` in it, and returns that line. Throws after 30 seconds.
  [[nodiscard]] std::string await_line(std::string_view text) const;

  Outcome wait();

 private:
  TempDir streams_;
  pid_t pid_ = 0;
};

std::string profilt_binary();

Outcome run(std::vector<std::string> command, std::string_view input = "");
Outcome run_profilt(std::vector<std::string> arguments, std::string_view input = "");

/// Runs a bash script in `dir`, with profilt on the PATH.
Outcome run_shell(const TempDir& dir, const std::string& script, std::string_view input = "");

/// The page as headless Chromium has it once its scripts have run.
std::string dom_after_scripts(const std::string& url);

/// Whether `program` is on PATH.
bool installed(const std::string& program);

}  // namespace profilt::test
