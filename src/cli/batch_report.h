#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cli/progress.h"
#include "rewrite/batch.h"

namespace profilt::cli {

/// Each starts with `prefix`. Under -q, only what was passed over is said.
void say_notes(const std::string& prefix, const Outcome& outcome);

/// Tells the user what a job did, after its notes.
void say_outcome(const std::string& prefix, const Job& job, const Outcome& outcome);

/// What `--json` prints for a merge: as for one file, but `input` is a list.
std::string merge_json(const std::vector<std::string>& inputs, const Job& job, const Outcome& outcome);

/// Tells the user how each file of a batch went.
class BatchReport {
 public:
  BatchReport(const std::vector<Task>& tasks, bool json);

  /// Refers to this object.
  [[nodiscard]] BatchObserver observer();

  /// Closes the report, and returns the exit status.
  int finish();

 private:
  void report(const Task& task, const TaskResult& result);

  bool json_;

  bool several_;
  bool worth_summing_ = false;  // Even off a terminal, since the lines for each file do not say it all.
  std::array<std::size_t, 4> counts_{};  // By Status.
  std::uint64_t bytes_before_ = 0;
  std::uint64_t bytes_after_ = 0;
  Contents dropped_;
  std::optional<ProgressBar> bar_;
};

}  // namespace profilt::cli
