#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "model/tally.h"
#include "views/noise.h"

namespace profilt {

/// How the wholes of two sides differ.
struct Comparison {
  [[nodiscard]] bool is_repeated() const { return runs + base_runs > 2; }

  /// There are several, but no rank test on them could call anything real.
  [[nodiscard]] bool has_too_few_runs() const;

  /// In percent of the base.
  [[nodiscard]] double growth() const;

  /// Whether the whole really grew, and by more than `fail_over`.
  [[nodiscard]] bool fails() const;

  Difference whole;
  std::optional<Difference> wall_ms;
  std::size_t runs = 1;
  std::size_t base_runs = 1;
  double chance = 1;                ///< See `chance_of`.
  double sample_weight = 0;         ///< The largest of any run; see Model.
  std::optional<double> fail_over;  ///< The percentage that it is held to.
};

/// What `top` shows: functions or other groups, the costliest first.
struct Ranking {
  enum class Form { kList, kWithCalls, kTree };

  struct Edge {
    Key key = 0;  ///< In `by_key`.
    double weight = 0;
    bool is_lower_bound = false;  ///< Stacks that are cut off may have lost its caller.
  };

  struct Change {
    Difference self;
    Difference total;
  };

  struct Theorem {
    double time_ms = 0;  ///< 0 if unknown.
    double in_kernel = 0;
    std::string tactic = {};  ///< The costliest, not counting the tactics within it.
    double in_tactic = 0;
  };

  struct Row {
    Model::Function function;
    Cost cost;                             ///< In a comparison, the change.
    std::shared_ptr<const Change> change;  ///< Set in a comparison.
    Key key = 0;
    std::optional<RuntimeCosts> runtime;
    std::vector<Edge> callers;  ///< The heaviest first.
    std::vector<Edge> callees;
    std::size_t depth = 0;  ///< In a tree, where a row is followed by those that it calls.
    std::shared_ptr<const Model::Thread> thread;  ///< If it is one.
    bool is_lower_bound = false;  ///< Stacks that are cut off may be missing from its total, on either side.
    std::shared_ptr<const Theorem> theorem = nullptr;  ///< If it is one.
    std::size_t recursion = 1;                         ///< In a tree, how many calls deep it goes at most.
  };

  std::string unit;
  double whole = 0;
  std::optional<Comparison> comparison;
  std::vector<Row> rows;
  std::string noun = "function";     ///< What a row is.
  std::vector<std::string> remarks;  ///< For under the table.
  Form form = Form::kList;
  std::vector<Model::Function> by_key;  ///< If there are edges.
  double cut_off = 0;                   ///< See Model.
  double Cost::*sorted_by = &Cost::self;
  bool is_wall_time = false;  ///< See ViewData.
};

/// By `part`, then by the other one. Changes go by their size, but under a limit the gains come first, and of
/// repeated runs the real ones.
void sort_rows(Ranking& ranking, double Cost::*part = &Cost::self);

/// The change in that part of a comparison's row.
[[nodiscard]] const Difference& difference_of(const Ranking::Row& row, double Cost::*part);

/// Has the first `limit` rows.
[[nodiscard]] std::string to_json(const Ranking& ranking, std::size_t limit = SIZE_MAX);

}  // namespace profilt
