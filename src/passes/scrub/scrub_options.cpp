#include "passes/scrub/scrub_options.h"

#include "passes/selection.h"

namespace profilt {

ScrubOptions::ScrubOptions(const EditOptions& options)
    : scrub(options.scrub),
      kept_markers(compile_patterns("--scrub-keep", options.scrub_keep)),
      redacted(compile_patterns("--redact", options.redact)) {
  if (!scrub && !kept_markers.empty()) throw Error("--scrub-keep needs --scrub");
}

}  // namespace profilt
