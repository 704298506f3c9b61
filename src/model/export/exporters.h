#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "model/model.h"
#include "stream/source.h"

namespace profilt {

bool has_fractions(const Model& model);

/// The unit in which a format that takes only integers gets a model's weights.
struct WholeWeights {
  /// Throws BadInput if their sum does not fit in 63 bits.
  explicit WholeWeights(const Model& model);

  [[nodiscard]] std::int64_t operator()(double weight) const { return std::llround(weight * scale); }

  std::string unit;  ///< "nanoseconds", the model's own, or that after "milli".
  double scale = 1;
};

/// `model`, which must outlive the result, as pprof's `Profile` message, not yet gzipped. It is made as it is
/// read, since every sample spells out its whole stack.
[[nodiscard]] SourcePtr export_pprof(const Model& model, const WholeWeights& weights);

/// `model` in Callgrind's format. Throws BadInput for negative weights, which that cannot hold.
///
/// Its readers add up the calls into a function, so only a stack's outermost call of each is written. The
/// number of calls is the number of samples.
[[nodiscard]] SourcePtr export_callgrind(const Model& model, const WholeWeights& weights);

}  // namespace profilt
