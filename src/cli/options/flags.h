#pragma once

// Options that several commands share.

#include <initializer_list>
#include <string>
#include <vector>

#include "cli/command.h"
#include "profilt/demangle.h"
#include "profilt/rewrite.h"

namespace profilt::cli {

/// The options that say how a profile is read and changed. A command lists those that it takes, and the rest
/// keep their defaults.
class ProfileFlags {
 public:
  [[nodiscard]] Option jobs();
  [[nodiscard]] std::vector<Option> names();
  [[nodiscard]] std::vector<Option> symbols_and_sources();

  // Each of these two has all the groups that suit such a command.
  [[nodiscard]] std::vector<Option> for_viewing();
  [[nodiscard]] std::vector<Option> for_rewriting();

  // These throw UsageError.
  [[nodiscard]] DemangleOptions resolve_names() const;
  [[nodiscard]] RewriteOptions resolve() const;

  /// As if --hide-runtime were given.
  void hide_runtime() { chosen_.select.hide_runtime = true; }

  /// As they were given; empty if there are none.
  [[nodiscard]] std::string describe_filters();

 private:
  [[nodiscard]] std::vector<Option> filters();
  [[nodiscard]] Option scrub();
  [[nodiscard]] Option redact();

  RewriteOptions chosen_;
  bool no_symbols_ = false;
  bool no_sources_ = false;
  std::string range_;
  std::string min_marker_;
  std::string max_size_;
};

/// Inside which sources may be shown: those that were named, or else the current one.
std::vector<std::string> shown_directories(const SourceOptions& sources);

/// Returns `work()`, for which an Error means that the command line is wrong.
template <typename Work>
auto as_usage(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

/// -q, for every command that prints progress or notes.
Option quiet_option();

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups);

}  // namespace profilt::cli
