#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "demangle/demangler.h"
#include "os/thread_budget.h"
#include "profilt/rewrite.h"
#include "stream/output.h"
#include "symbols/symbolizer.h"

namespace profilt {

struct Job {
  enum class Compression { kByExtension, kAsInput, kGzip };

  std::string input;
  std::string output;
  Compression compression = Compression::kByExtension;
  bool in_place = false;  ///< A file with nothing to change is then not replaced.
  bool create_directories = false;
  bool dry_run = false;
};

struct Outcome : RewriteResult {
  bool written = false;
  std::string omission;  ///< What was passed over, which even -q must not hide. Also in `notes`.

  [[nodiscard]] bool changed() const { return names > 0 || addresses > 0; }
};

/// Rewrites profiles. Threads may share one.
class Rewriter {
 public:
  /// Throws Error for an unknown language or level.
  explicit Rewriter(const RewriteOptions& options);

  using Progress = std::function<void(std::uint64_t bytes_of_input)>;

  /// Throws Error, and WrongKindOfInput for JSON that is no profile.
  Outcome run(const Job& job, const Progress& progress = nullptr);

  [[nodiscard]] ThreadBudget& threads() { return threads_; }

 private:
  Outcome convert(const Job& job, Input& input);

  int level_;
  Demangler demangler_;
  Symbolizer symbolizer_;
  ThreadBudget threads_;
};

}  // namespace profilt
