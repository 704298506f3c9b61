#pragma once

#include <string>
#include <vector>

#include "rewrite/batch.h"

namespace profilt::cli {

/// Each starts with `prefix`. Under -q, only what was passed over is said.
void say_notes(const std::string& prefix, const Outcome& outcome);

/// Tells the user what a job did, after its notes.
void say_outcome(const std::string& prefix, const Job& job, const Outcome& outcome);

/// What `--json` prints for a merge: as for one file, but `input` is a list.
std::string merge_json(const std::vector<std::string>& inputs, const Job& job, const Outcome& outcome);

/// Runs a batch, tells the user how each file went, and returns the exit status.
int run_and_report(Rewriter& rewriter, const std::vector<Task>& tasks, bool as_json);

}  // namespace profilt::cli
