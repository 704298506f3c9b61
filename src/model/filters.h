#pragma once

#include <vector>

#include "model/model.h"
#include "passes/pattern.h"

namespace profilt {

/// Which samples and frames a view shows. Each list matches if any of its patterns does. As in pprof, a
/// function matches by its name, its source file or its library.
struct Filters {
  std::vector<Pattern> threads;  ///< Keep the threads with such a name.
  std::vector<Pattern> focus;    ///< Keep the samples that pass through such a function.
  std::vector<Pattern> ignore;   ///< Drop the samples that do.
  std::vector<Pattern> hide;     ///< Remove such frames, and a sample that has no others.
  bool hide_runtime = false;     ///< Charge the runtime's frames to their callers; drops no sample.
};

/// Samples are chosen first, so `focus` and `ignore` see frames that end up hidden.
/// Linear in the call tree, which is edited in place.
void apply_filters(const Filters& filters, Model& model);

}  // namespace profilt
