#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "format/tables/schema.h"

namespace profilt {

/// A row for each pair of rows, in one array. Call trees put so many in it that the nodes of a standard map
/// would cost a tenth of a view's time.
class PairMap {
 public:
  /// The pair's row. A new pair gets `fresh`, which must not be kNone.
  Row find_or_add(Row first, Row second, Row fresh) {
    Slot& slot = slot_for(first, second);
    if (slot.row != kNone) return slot.row;
    slot = {first, second, fresh};
    if (++size_ > slots_.size() / 4 * 3) grow();
    return fresh;
  }

  /// For pairs that are numbered as they come.
  [[nodiscard]] Row size() const { return static_cast<Row>(size_); }

 private:
  struct Slot {
    Row first = 0;
    Row second = 0;
    Row row = kNone;
  };

  Slot& slot_for(Row first, Row second) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::uint64_t hash = (std::uint64_t{first} << 32 | second) * kGoldenRatio;
    hash = (hash ^ hash >> 32) * kGoldenRatio;
    for (std::size_t place = hash >> (64 - bits_);; place = (place + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[place];
      if (slot.row == kNone || (slot.first == first && slot.second == second)) return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::size_t{1} << ++bits_))) {
      if (slot.row != kNone) slot_for(slot.first, slot.second) = slot;
    }
  }

  int bits_ = 4;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << bits_);
  std::size_t size_ = 0;
};

}  // namespace profilt
