#pragma once

#include <string>

#include "format/document.h"

namespace profilt {

/// The profile, saying that its samples are of `counted` and not of time: it has no rate and no CPU times.
/// `document` must outlive the source.
SourcePtr as_counted_samples(const Document& document, const std::string& counted);

}  // namespace profilt
