#pragma once

#include <cmath>

#include "format/tables/stack_tables.h"

namespace profilt {

/// What a comparison must know of a recording beside its weights: how long it took, and how many samples each
/// of its rows stands for, which decides how noisy it is.
class RunShape {
 public:
  explicit RunShape(double interval_ms) : interval_ms_(interval_ms) {}

  void add(Thread& thread);

  /// 0 if unknown.
  [[nodiscard]] double duration_ms() const;

  /// 1 unless the profile was thinned.
  [[nodiscard]] double thinning() const { return rows_ > 0 ? thinning_by_rows_ / rows_ : 1; }

 private:
  double interval_ms_;
  double from_ms_ = HUGE_VAL;
  double to_ms_ = -HUGE_VAL;
  double first_start_ms_ = HUGE_VAL;
  bool have_all_exited_ = true;
  double rows_ = 0;
  double thinning_by_rows_ = 0;
};

}  // namespace profilt
