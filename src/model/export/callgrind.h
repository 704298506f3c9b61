#pragma once

#include "model/export/whole_weights.h"
#include "model/model.h"
#include "stream/source.h"

namespace profilt {

/// `model` in Callgrind's format. Throws BadInput for negative weights, which that cannot hold.
///
/// Its readers add up the calls into a function, so only a stack's outermost call of each is written. The
/// number of calls is the number of samples.
[[nodiscard]] SourcePtr export_callgrind(const Model& model, const WholeWeights& weights);

}  // namespace profilt
