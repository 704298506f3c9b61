#pragma once

#include "format/private_browsing.h"
#include "passes/scrub/member_scrubber.h"

namespace profilt {

/// Drops screenshots and the markers of private windows, and has every other payload scrubbed as it is
/// written. Strings that only payloads used become unused. Must come before any renumbering. The last three
/// arguments must outlive the writing.
void scrub_markers(ThreadGroup& group, const PrivateBrowsing& private_browsing, MemberScrubber& members,
                   TextScrubber& texts);

}  // namespace profilt
