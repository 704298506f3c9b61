#pragma once

// What made a profile, and what its bytes are spent on.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "format/document.h"

namespace profilt {

/// Each text is empty if unknown.
struct Provenance {
  std::string recorder;
  std::string product;
  std::string system;
  int gecko_version = 0;
};

/// Of a profile in one of the Firefox Profiler's formats.
Provenance provenance_of(const Document& document);

/// The bytes of "markers", "samples", "stacks", "frames", "functions", "strings", "allocations", "counters"
/// and "other", before any compression. Reads nothing.
std::map<std::string_view, std::uint64_t> sizes_of_parts(const Document& document);

struct MarkerUse {
  std::uint64_t count = 0;
  double bytes = 0;  ///< With those of screenshots' images.
  bool is_estimate = false;
};

/// Adds up `markers` by name. Only the first `share` of their payloads are read, and stand for the rest.
void add_marker_uses(const Markers& markers, const Strings& strings, double share,
                     std::map<std::string, MarkerUse>& by_name);

}  // namespace profilt
