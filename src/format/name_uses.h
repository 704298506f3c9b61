#pragma once

#include <cstddef>
#include <vector>

namespace profilt {

/// Rows of a table, at a bit each.
class RowSet {
 public:
  void add(std::size_t row) {
    if (row >= bits_.size()) bits_.resize(2 * row + 1);
    bits_[row] = true;
  }
  [[nodiscard]] bool has(std::size_t row) const { return row < bits_.size() && bits_[row]; }
  [[nodiscard]] bool empty() const { return bits_.empty(); }
  void clear() { bits_.clear(); }

 private:
  std::vector<bool> bits_;
};

/// Which entries of one string table name functions, and of what kind.
struct NameUses {
  RowSet by_scripts;
  RowSet by_others;
  bool complete = false;  ///< Every function that could use them has been seen.

  [[nodiscard]] bool only_by_scripts(std::size_t row) const {
    return by_scripts.has(row) && !by_others.has(row);
  }
};

}  // namespace profilt
