#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace profilt {

/// A range of addresses as the binary states them, base included.
struct Extent {
  std::uint64_t start = 0;
  std::uint64_t size = 0;

  [[nodiscard]] bool contains(std::uint64_t address) const {
    return address >= start && address - start < size;
  }
};

/// Things that have an `extent`, to be found by an address. Extents may nest.
template <typename Item>
class ExtentIndex {
 public:
  ExtentIndex() = default;

  /// Of items that start together, earlier ones are preferred.
  explicit ExtentIndex(std::vector<Item> items) : items_(std::move(items)) {
    std::reverse(items_.begin(), items_.end());
    std::stable_sort(items_.begin(), items_.end(),
                     [](const Item& a, const Item& b) { return a.extent.start < b.extent.start; });
    reach_.reserve(items_.size());
    for (const Item& item : items_)
      reach_.push_back(std::max(reach_.empty() ? 0 : reach_.back(), item.extent.start + item.extent.size));
  }

  /// The item that contains `address` and starts last, or null.
  [[nodiscard]] const Item* find(std::uint64_t address) const {
    const auto after = std::partition_point(items_.begin(), items_.end(),
                                            [&](const Item& item) { return item.extent.start <= address; });
    for (auto i = static_cast<std::size_t>(after - items_.begin()); i > 0 && reach_[i - 1] > address; --i) {
      if (items_[i - 1].extent.contains(address)) return &items_[i - 1];
    }
    return nullptr;
  }

 private:
  std::vector<Item> items_;
  std::vector<std::uint64_t> reach_;  // The furthest end of any item up to this one.
};

}  // namespace profilt
