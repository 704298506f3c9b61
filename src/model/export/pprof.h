#pragma once

#include "model/export/whole_weights.h"
#include "model/model.h"
#include "stream/source.h"

namespace profilt {

/// `model`, which must outlive the result, as pprof's `Profile` message, not yet gzipped. It is made as it is
/// read, since every sample spells out its whole stack.
[[nodiscard]] SourcePtr export_pprof(const Model& model, const WholeWeights& weights);

}  // namespace profilt
