#pragma once

#include <vector>

#include "profilt/rewrite.h"
#include "text/pattern.h"

namespace profilt {

/// `--scrub`, `--scrub-keep` and `--redact`, ready for use.
struct ScrubOptions {
  ScrubOptions() = default;

  /// Throws Error for a bad expression, and for `scrub_keep` without `scrub`.
  explicit ScrubOptions(const EditOptions& options);

  [[nodiscard]] bool any() const { return scrub || !redacted.empty(); }

  bool scrub = false;
  std::vector<Pattern> kept_markers;
  std::vector<Pattern> redacted;
};

}  // namespace profilt
