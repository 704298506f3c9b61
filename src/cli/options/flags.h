#pragma once

// Options that several commands share.

#include <initializer_list>
#include <string>
#include <vector>

#include "cli/command.h"
#include "profilt/demangle.h"
#include "profilt/rewrite.h"

namespace profilt::cli {

class NameFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for an unknown language.
  [[nodiscard]] DemangleOptions resolve() const;

 private:
  DemangleOptions chosen_;
};

class SymbolFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for a missing directory or a malformed URL.
  [[nodiscard]] SymbolOptions resolve() const;

 private:
  SymbolOptions chosen_;
  bool disabled_ = false;
};

class SourceFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for a missing directory.
  [[nodiscard]] SourceOptions resolve() const;

  /// `edit`, with Lean's trace and where to look for its source.
  [[nodiscard]] EditOptions with_trace(EditOptions edit) const;

 private:
  SourceOptions chosen_;
  std::string lean_trace_;
  bool disabled_ = false;
};

/// Inside which sources may be shown: those that were named, or else the current one.
std::vector<std::string> shown_directories(const SourceOptions& sources);

class SelectFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for a bad expression or range.
  [[nodiscard]] SelectOptions resolve() const;

  void hide_runtime() { chosen_.hide_runtime = true; }

  /// As they were given; empty if there are none.
  [[nodiscard]] std::string describe() const;

 private:
  SelectOptions chosen_;
  std::string range_;
};

/// All that decides what a written profile holds.
class RewriteFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError.
  [[nodiscard]] RewriteOptions resolve() const;

 private:
  NameFlags names_;
  SymbolFlags symbols_;
  SourceFlags sources_;
  SelectFlags select_;
  EditOptions edit_;
  std::string min_marker_;
  std::string max_size_;
};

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
Option jobs_option(int& jobs);

/// `options`, listed under `heading`.
std::vector<Option> under(std::string_view heading, std::vector<Option> options);

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups);

}  // namespace profilt::cli
