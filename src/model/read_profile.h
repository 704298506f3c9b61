#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "model/tally.h"
#include "passes/selection.h"
#include "profilt/rewrite.h"
#include "stream/input.h"

namespace profilt {

/// How a view reads its input.
struct Reading {
  DemangleOptions names;
  SymbolOptions symbols;
  Selection selection;
  SourceOptions sources;
};

/// What a view got from its input.
struct Loaded {
  Model model;

  /// By function, if only that was asked for. The model then has nothing but functions.
  std::optional<Costs> costs;

  double weight_before = 0;  ///< The magnitude of all samples, and of those that were selected.
  double weight_after = 0;
  std::vector<std::string> notes;  ///< For the user.
};

enum class Need {
  kCallTree,
  kRuntimeCosts,  ///< The call tree too.
  kCosts,         ///< Sums each thread as it is read, where that gives the same figures.
};

/// Reads a profile of any layout and container, resolving its addresses and demangling its names as `rewrite`
/// would. Throws Error, which names the input.
Loaded read_profile(Input& input, const Reading& reading, Need need = Need::kCallTree);

/// Applies the selection to a model that was imported. Throws BadInput if it has a range.
Loaded select_from(Model model, const Selection& selection);

}  // namespace profilt
