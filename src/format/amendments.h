#pragma once

#include <string>

#include "format/document.h"

namespace profilt {

/// What a converter leaves out of a profile.
struct Amendments {
  [[nodiscard]] bool empty() const { return counted.empty() && lead_ms == 0; }

  std::string
      counted;  ///< If set, what samples are of instead of time. They then have no rate and no CPU times.
  double lead_ms = 0;  ///< How much earlier the threads started that are said to start at 0.
};

/// Both arguments must outlive the source.
SourcePtr amended(const Document& document, const Amendments& amendments);

}  // namespace profilt
