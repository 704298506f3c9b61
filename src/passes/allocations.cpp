#include "passes/allocations.h"

#include <unordered_map>
#include <vector>

#include "format/tables/events.h"

namespace profilt {

void keep_with_releases(Table& events, RowMask chosen) {
  const std::vector<double> addresses = memory_addresses_of(events);
  const std::vector<double> weights = addresses.empty() ? std::vector<double>() : weights_of(events);
  std::unordered_map<double, bool> live;  // Whether the allocation at each address is kept.
  for (Row row = 0; row < addresses.size(); ++row) {
    if (weights[row] >= 0) {
      live[addresses[row]] = chosen[row];
    } else if (const auto allocation = live.extract(addresses[row])) {
      chosen[row] = allocation.mapped();
    }
  }
  keep_events(events, chosen);
}

}  // namespace profilt
