#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace profilt {

/// Of those in one run of the runtime's frames, the first one here counts: a copy allocates, and so does a
/// bignum.
inline constexpr std::array<std::string_view, 7> kCostKinds{"copy",  "bignum", "free", "alloc",
                                                            "apply", "task",   "other"};

using RuntimeCosts = std::array<double, kCostKinds.size()>;

/// Those of some frames. A frame may repeat.
using FrameCosts = std::vector<std::pair<std::uint32_t, RuntimeCosts>>;

inline void add_costs(RuntimeCosts& sum, const RuntimeCosts& more) {
  for (std::size_t kind = 0; kind < sum.size(); ++kind) sum[kind] += more[kind];
}

}  // namespace profilt
