#include "model/lost_roots.h"

#include <fmt/format.h>

#include <algorithm>

namespace profilt {

void LostRoots::add(const Portion& portion) {
  frames_.resize(portion.model.frames.size());
  for (Model::Index stack = 0; stack < portion.parents.size(); ++stack) {
    if (!portion.tally.has_samples(stack)) continue;
    Seen& frame = frames_[portion.frames[stack]];
    if (portion.parents[stack] == Model::kNone) {
      frame.as_root += portion.tally.weight_of(portion.tally.run_of(stack));
    } else {
      frame.called = true;
    }
  }
}

std::optional<std::string> LostRoots::note(const Model& model, double whole) const {
  constexpr double kMany = 0.1;
  std::vector<bool> called(model.functions.size());
  for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
    if (frames_[frame].called) called[model.frames[frame].function] = true;
  }
  double lost = 0;
  double labelled = 0;
  for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
    const Model::Index function = model.frames[frame].function;
    const bool is_label = model.functions[function].lib.empty();
    if (is_label || called[function]) (is_label ? labelled : lost) += frames_[frame].as_root;
  }
  // Where stacks are put under a label, as for each CPU, true roots are called too.
  if (lost <= std::max(kMany * whole, labelled)) return std::nullopt;
  return fmt::format(
      "{:.0f}% of the stacks are cut off before their roots, so callers' totals are too low; unless the "
      "roots were hidden, record with a larger --stack-size, or with frame pointers",
      100 * lost / whole);
}

}  // namespace profilt
