#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "model/model.h"

namespace profilt {

/// Functions, the costliest first.
struct Ranking {
  struct Row {
    Model::Function function;
    Cost cost;    ///< In a comparison, the change.
    Cost base;    ///< In a comparison, what it was.
    Key key = 0;  ///< Outside a comparison, the function's index in the model.
    std::optional<RuntimeCosts> runtime;
  };

  std::string unit;
  double whole = 0;
  std::optional<double> base_whole;  ///< Set in a comparison.
  std::vector<Row> rows;
  std::string noun = "function";     ///< What a row is.
  std::vector<std::string> remarks;  ///< For under the table.
};

/// Every function that has a weight or was called.
[[nodiscard]] Ranking rank_functions(const Model& model, const Costs& costs);
[[nodiscard]] Ranking rank_functions(const CallTree& tree);

/// The functions whose weights differ, the largest change in self weight first. They are paired by name and
/// library, except that libraries which only one side has all pair up: a rebuilt program often has a new
/// name.
[[nodiscard]] Ranking rank_changes(const Model& base, const Model& model);

[[nodiscard]] std::string to_json(const Ranking& ranking);

}  // namespace profilt
