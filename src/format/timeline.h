#pragma once

#include "format/marker_spans.h"
#include "format/writer/plan.h"

namespace profilt {

/// From the zero of the viewer's timeline to its end.
TimeSpan timeline_of(const Document& document);
void set_timeline(Plan& plan, const TimeSpan& timeline);

}  // namespace profilt
