#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>

#include "format/document.h"
#include "format/timeline.h"
#include "format/writer/plan.h"
#include "profilt/rewrite.h"

namespace profilt {

/// Cuts a profile to the range of `options`. No time is shifted.
class RangeCut {
 public:
  /// `document` must outlive this.
  RangeCut(const Document& document, const SelectOptions& options);

  /// Keeps the samples and allocations in the range, and the markers and traced calls that touch it.
  void cut(StackTables& tables);

  /// Cuts the counters likewise, and makes the viewer's timeline show what is left.
  void cut(Plan& plan) const;

 private:
  bool is_under_way(const Marker& message, const Thread& thread);

  const Document& document_;
  TimeSpan timeline_;
  TimeSpan range_;  // An open end is infinite. Empty if it lies beyond the timeline.

  // Each message between processes has rows in several threads. Read when the first is met.
  std::optional<std::unordered_map<std::size_t, TimeSpan>> messages_;
};

}  // namespace profilt
