#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "model/model.h"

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

}  // namespace profilt
