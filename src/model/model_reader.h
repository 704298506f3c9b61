#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "format/stack_tree.h"
#include "format/tables/scope.h"
#include "model/model.h"

namespace profilt {

/// Adds scopes to a model, joining functions as the viewer does. Names stay as the profile has them.
class ModelBuilder {
 public:
  /// Adds a line to `notes` for whatever is left out.
  explicit ModelBuilder(std::vector<std::string>& notes) : notes_(notes) {}

  /// The model's function for each of the scope's frames.
  std::vector<Row> add_functions(const Group& group, Scope& scope);

  /// The samples of the scope's threads, whose stacks are still the scope's rows.
  std::vector<Model::Thread> read_threads(Scope& scope);

  /// Does both, and merges the scope's stacks into the model's call tree.
  void add(const Group& group, Scope& scope);

  Model model;

 private:
  std::vector<std::string>& notes_;
  std::unordered_map<std::string, Row> functions_;
  std::unordered_map<std::uint64_t, Row> frames_;
  StackTree stacks_;
  bool unit_known_ = false;
};

}  // namespace profilt
