#pragma once

#include "format/document.h"
#include "format/writer/plan.h"
#include "passes/marker_spans.h"
#include "profilt/rewrite.h"

namespace profilt {

/// From the zero of the viewer's timeline to its end.
TimeSpan timeline_of(const Document& document);

/// The times that `options` keep. An open end is infinite.
TimeSpan chosen_range(const TimeSpan& timeline, const SelectOptions& options);

/// Keeps the samples and allocations in `range`, and the markers that touch it. No time is shifted.
void cut_range(Scope& scope, const TimeSpan& range);

/// Cuts the counters likewise, and makes the viewer's timeline show what is left.
void cut_range(Plan& plan, const TimeSpan& range, const TimeSpan& timeline);

}  // namespace profilt
