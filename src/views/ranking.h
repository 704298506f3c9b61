#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "model/tally.h"

namespace profilt {

/// What `top` shows: functions or other groups, the costliest first.
struct Ranking {
  enum class Form { kList, kWithCalls, kTree };

  struct Edge {
    Key key = 0;  ///< In `by_key`.
    double weight = 0;
  };

  struct Row {
    Model::Function function;
    Cost cost;  ///< In a comparison, the change.
    Cost base;  ///< In a comparison, what it was.
    Key key = 0;
    std::optional<RuntimeCosts> runtime;
    std::vector<Edge> callers;  ///< The heaviest first.
    std::vector<Edge> callees;
    std::size_t depth = 0;  ///< In a tree, where a row is followed by those that it calls.
    std::shared_ptr<const Model::Thread> thread;  ///< If it is one.
    bool is_lower_bound = false;                  ///< Stacks that are cut off may be missing from its total.
  };

  std::string unit;
  double whole = 0;
  std::optional<double> base_whole;  ///< Set in a comparison.
  std::vector<Row> rows;
  std::string noun = "function";     ///< What a row is.
  std::vector<std::string> remarks;  ///< For under the table.
  Form form = Form::kList;
  std::vector<Model::Function> by_key;  ///< If there are edges.
  double sample_weight = 0;             ///< In a comparison, the larger of the two; see Model.
  std::optional<double> fail_over;      ///< The percentage that a comparison is held to.
  double cut_off = 0;                   ///< See Model.
};

/// By `part`, then by the other one. Changes go by their size, but under a limit the gains come first.
void sort_rows(Ranking& ranking, double Cost::*part = &Cost::self);

/// Has the first `limit` rows.
[[nodiscard]] std::string to_json(const Ranking& ranking, std::size_t limit = SIZE_MAX);

}  // namespace profilt
