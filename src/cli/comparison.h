#pragma once

#include <string>

#include "model/model.h"
#include "stream/input.h"

namespace profilt::cli {

/// What a comparison must know of a profile.
struct Measure {
  Measure() = default;
  Measure(const Input& input, const Model& model)
      : name(input.name()),
        unit(model.unit),
        counted(model.counted.empty() ? unit : model.counted),
        interval_ms(model.interval_ms) {}

  std::string name;
  std::string unit;
  std::string counted;
  double interval_ms = 0;
};

/// Throws Error if the units differ. Different sampling rates get a note, or if `strict` an Error.
void check_comparable(const Measure& base, const Measure& now, bool strict = false);

}  // namespace profilt::cli
