#pragma once

// What to suggest, where a view's result makes the next step plain.

#include <string>
#include <vector>

#include "views/info/overview.h"
#include "views/ranking.h"

namespace profilt::cli {

struct NextStep {
  std::string reason;
  std::string command;  ///< Quoted for a shell.
};

[[nodiscard]] std::vector<NextStep> next_steps(const Overview& overview);

/// Says so if most self weight is in code that --hide-system would charge to the user's.
void suggest_hiding_system(const Ranking& ranking);

}  // namespace profilt::cli
