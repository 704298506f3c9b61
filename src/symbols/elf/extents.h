#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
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
    sort();
    reach_.reserve(items_.size());
    for (const Item& item : items_)
      reach_.push_back(std::max(reach_.empty() ? 0 : reach_.back(), item.extent.start + item.extent.size));
  }

  /// The item that contains `address` and starts last, or null.
  [[nodiscard]] const Item* find(std::uint64_t address) const {
    for (std::size_t i = count_up_to(address); i > 0 && reach_[i - 1] > address; --i) {
      if (items_[i - 1].extent.contains(address)) return &items_[i - 1];
    }
    return nullptr;
  }

  /// Where the next item starts, or else the highest address.
  [[nodiscard]] std::uint64_t start_after(std::uint64_t address) const {
    const std::size_t next = count_up_to(address);
    return next < items_.size() ? items_[next].extent.start : UINT64_MAX;
  }

  [[nodiscard]] std::size_t size() const { return items_.size(); }

  /// For an item that `find` gave: a number of its own, below `size`.
  [[nodiscard]] std::size_t position_of(const Item& item) const {
    return static_cast<std::size_t>(&item - items_.data());
  }

 private:
  [[nodiscard]] std::size_t count_up_to(std::uint64_t address) const {
    const auto after = std::partition_point(items_.begin(), items_.end(),
                                            [&](const Item& item) { return item.extent.start <= address; });
    return static_cast<std::size_t>(after - items_.begin());
  }

  /// Stable. A large library's symbols come in hash order, and comparing them would cost more than all the
  /// look-ups, so they are sorted by digits.
  void sort() {
    constexpr int kDigitBits = 10;
    constexpr std::size_t kDigits = 1 << kDigitBits;
    const auto by_start = [](const Item& a, const Item& b) { return a.extent.start < b.extent.start; };
    if (items_.size() < kDigits) return std::stable_sort(items_.begin(), items_.end(), by_start);

    const auto [first, last] = std::minmax_element(items_.begin(), items_.end(), by_start);
    const std::uint64_t lowest = first->extent.start;
    const std::uint64_t span = last->extent.start - lowest;
    std::vector<Item> sorted(items_.size());
    for (int bit = 0; bit < 64 && span >> bit != 0; bit += kDigitBits) {
      const auto digit = [&](const Item& item) { return ((item.extent.start - lowest) >> bit) % kDigits; };
      std::array<std::size_t, kDigits + 1> next{};
      for (const Item& item : items_) ++next[digit(item) + 1];
      std::partial_sum(next.begin(), next.end(), next.begin());
      for (Item& item : items_) {
        Item& place = sorted[next[digit(item)]++];
        place = std::move(item);
      }
      items_.swap(sorted);
    }
  }

  std::vector<Item> items_;
  std::vector<std::uint64_t> reach_;  // The furthest end of any item up to this one.
};

}  // namespace profilt
