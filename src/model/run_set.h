#pragma once

#include <cstddef>
#include <vector>

namespace profilt {

/// The runs of a comparison that have something, by their numbers.
class RunSet {
 public:
  void add(std::size_t run) {
    if (run >= has_.size()) has_.resize(run + 1);
    has_[run] = true;
  }

  void add(const RunSet& other) {
    for (std::size_t run = 0; run < other.has_.size(); ++run) {
      if (other.has(run)) add(run);
    }
  }

  [[nodiscard]] bool overlaps(const RunSet& other) const {
    for (std::size_t run = 0; run < has_.size(); ++run) {
      if (has(run) && other.has(run)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] bool has(std::size_t run) const { return run < has_.size() && has_[run]; }

  std::vector<bool> has_;
};

}  // namespace profilt
