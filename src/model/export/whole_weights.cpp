#include <algorithm>

#include "model/export/exporters.h"
#include "model/tally.h"
#include "stream/bad_input.h"

namespace profilt {

bool has_fractions(const Model& model) {
  return std::any_of(model.threads.begin(), model.threads.end(), [](const Model::Thread& thread) {
    return std::any_of(thread.samples.begin(), thread.samples.end(), [](const Model::Sample& sample) {
      return sample.weight != std::round(sample.weight);
    });
  });
}

WholeWeights::WholeWeights(const Model& model) : unit(model.unit) {
  if (unit == "ms" || unit == "seconds") {
    scale = unit == "ms" ? 1e6 : 1e9;
    unit = "nanoseconds";
  } else if (has_fractions(model)) {
    scale = 1e3;
    unit.insert(0, "milli");
  }
  constexpr double kMaxSum = 9e18;
  if (scale * magnitude_of(model.threads) > kMaxSum)
    throw BadInput("its weights are too large for a format of 64-bit integers");
}

}  // namespace profilt
