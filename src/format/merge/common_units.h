#pragma once

#include <span>
#include <string>
#include <vector>

#include "format/merge/merge_profiles.h"

namespace profilt {

/// The sampling interval and the unit of CPU time of a merged profile: the finest that its inputs use.
class CommonUnits {
 public:
  /// Throws Error if the inputs count things that cannot be converted into each other. They must outlive
  /// this.
  explicit CommonUnits(std::span<const MergedInput> inputs);

  /// Each of an input's samples stays one row, and weighs as many of the common interval as it stands for.
  /// Where that is unknown, its weight stays.
  void convert(const Document& input, Table& samples) const;

  /// Puts them in `meta`, and tells the user of weights that change.
  void describe(Plan& plan, std::vector<std::string>& notes) const;

 private:
  [[nodiscard]] double weight_of_sample(const Document& input) const;

  std::vector<const MergedInput*> sampled_;  // Those that have samples.
  const Document* quickest_;                 // Of those, and with a known rate if any has one.
  const Document* finest_cpu_;               // Of those that have CPU times.
};

}  // namespace profilt
