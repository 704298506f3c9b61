#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "format/document.h"

namespace profilt {

/// What a converter leaves out of a profile.
struct Amendments {
  [[nodiscard]] bool empty() const {
    return counted.empty() && lead_ms == 0 && monotonic_zero_ns == 0 && modules.empty();
  }

  std::string
      counted;  ///< If set, what samples are of instead of time. They then have no rate and no CPU times.
  double lead_ms = 0;                   ///< How much earlier the threads started that are said to start at 0.
  std::uint64_t monotonic_zero_ns = 0;  ///< See `monotonic_zero_of`.
  std::map<std::string, std::string> modules =
      {};  ///< By pid, what the processes called "lean" are to be called.
};

/// Both arguments must outlive the source.
SourcePtr amended(const Document& document, const Amendments& amendments);

}  // namespace profilt
