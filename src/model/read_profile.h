#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/model.h"
#include "model/sample_batch.h"
#include "model/weighing.h"
#include "rewrite/driver.h"
#include "rewrite/pass_list.h"
#include "stream/input.h"

namespace profilt {

/// How a view reads its input.
struct ViewOptions {
  std::shared_ptr<Driver> driver;
  PassOptions edits = {};
  Weight weight = Weight::kAsViewer;
  bool is_compared = false;  ///< Asks for the duration, and for what thinning did to the weight of a sample.

  // For a counting view that wants more than a model has. The second comes after the passes, and may read
  // only the threads and the strings.
  std::function<void(const Document&, const ResolvedNames&)> on_document = nullptr;
  std::function<void(StackTables&, const Weighing&)> on_tables = nullptr;
};

/// What a view got from its input.
struct ViewData {
  Model model;               ///< Without stacks or threads, if they were counted as they were read.
  double whole = 0;          ///< See Costs::whole.
  double weight_before = 0;  ///< The magnitude of all samples, and of those that were selected.
  double weight_after = 0;
  std::vector<std::string> notes;  ///< For the user.
  std::string contents;            ///< What there is to select from, if the selection left nothing.
  bool misses_threads = false;     ///< Some that were selected could not be counted, as the notes say.
  bool is_wall_time = false;       ///< It is Lean's own trace.
};

/// What a view wants beside names, places and weights.
enum class ExtraData {
  kNothingElse,
  kDeclarations,
  kRuntimeCosts,  ///< Declarations too.
  kActivity,
  kTheorems,  ///< Lean's own trace is joined with itself.
};

/// As `read_profile`, for an input that has been opened. Throws BadInput.
ViewData read_opened(ProfileFile& profile, ViewOptions options, ExtraData extra = ExtraData::kDeclarations,
                     const Counter& count = {});

/// Reads an input of any format, through the passes that `rewrite` would run.
/// With `count`, no call tree is built. Throws Error, which names the input.
ViewData read_profile(Input& input, const ViewOptions& options, ExtraData extra = ExtraData::kDeclarations,
                      const Counter& count = {});

}  // namespace profilt
