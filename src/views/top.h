#pragma once

#include <functional>
#include <vector>

#include "model/grouping.h"
#include "model/read_profile.h"
#include "text/pattern.h"
#include "views/ranking.h"

namespace profilt {

/// Reads one profile, handing its batches to the counter.
using Read = std::function<ViewData(const Counter&)>;

/// Every group that has a weight or was called. With `peek`, those whose names match, with their callers and
/// callees. As in pprof, an edge counts once for each sample that has it, and none leads from a group to
/// itself.
[[nodiscard]] Ranking rank_functions(const Read& read, Grouping grouping = Grouping::kFunction,
                                     const std::vector<Pattern>& peek = {});

/// The calls that have `least_share` of the whole, and of those the `limit` heaviest. A call's callers are
/// always among them. A function that calls itself has one row.
[[nodiscard]] Ranking rank_calls(ViewData loaded, double least_share, std::size_t limit);

enum class Runner { kThread, kProcess };

/// As `read`, but with a function for each thread or process that has samples, which is named for it and
/// holds its whole weight.
[[nodiscard]] ViewData count_runners(const Read& read, Runner runner, const Counter& count);

/// Every one that has samples, even ones that weigh nothing.
[[nodiscard]] Ranking rank_runners(const Read& read, Runner runner);

/// Reads only the labels that a join with Lean's trace has put at the roots. Throws Error, naming `input`, if
/// there are none.
[[nodiscard]] ViewData read_labels(const Read& read, const std::string& input);

/// As `read`, but each sample has only its theorem's frame.
[[nodiscard]] ViewData count_theorems(const Read& read, const std::string& input, const Counter& count);

/// What is no theorem comes last.
[[nodiscard]] Ranking rank_theorems(const Read& read, const std::string& input);

}  // namespace profilt
