#pragma once

// Giving up part of a profile, so that it fits a size.

#include <cstdint>
#include <map>

#include "format/writer/plan.h"

namespace profilt {

/// Keeps about `share` of each thread's samples and allocations, evenly spread and at least one. Each takes
/// on the weight and CPU time of its dropped neighbours, so totals stay.
void thin_samples(StackTables& tables, double share);

/// Likewise for counters.
void thin_counters(Plan& plan, double share);

/// How many markers a profile has of each duration, to within a hundredth.
using MarkerDurations = std::map<std::uint32_t, std::uint64_t>;

/// The key of screenshots, which count as the shortest of all: one takes the room of a thousand others.
inline constexpr std::uint32_t kDurationOfScreenshots = 0;

MarkerDurations count_durations(const Document& document);

/// Keeps about `share` of a profile's markers: the longest, and of equally long ones an even spread. The
/// rows of a message between processes stay or go together.
class MarkerThinner {
 public:
  MarkerThinner(const MarkerDurations& durations, double share);

  void thin(StackTables& tables);

 private:
  std::uint32_t shortest_ = 0;
  double share_of_shortest_ = 1;
  double seen_ = 0;
};

}  // namespace profilt
