#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "profilt/rewrite.h"
#include "rewrite/driver.h"
#include "rewrite/editor.h"
#include "rewrite/encoding.h"
#include "rewrite/job.h"
#include "rewrite/job_progress.h"

namespace profilt {

struct Outcome : RewriteResult {
  void omit(const std::string& what) {
    if (omission.find(what) == std::string::npos) omission += (omission.empty() ? "" : "; ") + what;
  }

  bool changed = false;
  std::string omission;  ///< What was passed over, which even -q must not hide. Also in `notes`.
  std::string cause;     ///< Why addresses are unresolved.
  std::vector<LibraryAccount> libraries;
  bool edited = false;
  Contents dropped;
};

/// What becomes of the compression of a gzipped file that is replaced in place.
enum class Level {
  kAsGiven,
  kAsInput,     ///< The level is raised until the file does not grow by it.
  kRecompress,  ///< Even a file with nothing to change is replaced, if it shrinks.
};

/// Why the result of `select` may not replace its input; empty if it may.
std::string why_input_stays(const SelectOptions& select);

/// Rewrites profiles. Threads may share one.
class Rewriter {
 public:
  /// Throws Error for an unknown language or level, or a bad expression or range. `guard` must outlive this.
  Rewriter(const RewriteOptions& options, const OutputGuard& guard, Level level = Level::kAsGiven);

  using Progress = JobProgress::Observer;

  /// Throws Error, and WrongKindOfInput for JSON that is no profile.
  Outcome run(const Job& job, const Progress& progress = nullptr);
  Outcome run(Input& input, const Job& job, const Progress& progress = nullptr);

  /// Writes several profiles as one. The job's own input is not used. Throws Error.
  Outcome merge(const std::vector<std::string>& inputs, const Job& job, const Progress& progress = nullptr);

  [[nodiscard]] ThreadBudget& threads() { return driver_.threads(); }

 private:
  Destination destination_of(const Job& job, ProfileFile& profile);
  Outcome convert(const Job& job, Input& input, JobProgress& progress);
  void write_renamed(ProfileFile& profile, const Encoding& encoding, JobOutput& output, Outcome& outcome);
  void write_edited(ProfileFile& profile, const Encoding& encoding, JobOutput& output, Outcome& outcome);
  static EditReport write(const Document& document, const PassOptions& edits, Naming naming,
                          const Encoding& encoding, JobOutput& output, bool& differs);
  void account(const ResolvedNames& resolved, const RemainingNames& remaining_names, const Summary& summary,
               Outcome& outcome) const;

  const OutputGuard& guard_;
  int level_;
  Level level_policy_;
  PassOptions edits_;
  Driver driver_;
};

}  // namespace profilt
