#pragma once

#include "views/top.h"

namespace profilt {

/// Reads only the labels that a join with Lean's trace has put at the roots. Throws Error, naming `input`, if
/// there are none.
[[nodiscard]] ViewData read_labels(const Read& read, const std::string& input);

/// As `read`, but each sample has only its theorem's frame.
[[nodiscard]] ViewData count_theorems(const Read& read, const std::string& input, const Counter& count);

/// What is no theorem comes last.
[[nodiscard]] Ranking rank_theorems(const Read& read, const std::string& input);

}  // namespace profilt
