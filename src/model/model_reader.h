#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "format/stack_tree.h"
#include "format/tables/scope.h"
#include "model/model.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// Adds scopes to a model, joining functions as the viewer does. Names stay as the profile has them.
class ModelBuilder {
 public:
  /// Adds a line to `notes` for whatever is left out.
  explicit ModelBuilder(std::vector<std::string>& notes, lean::Sources* lean_sources = nullptr)
      : notes_(notes), lean_sources_(lean_sources) {}

  /// The model's function for each of the scope's frames.
  std::vector<Row> add_functions(const Group& group, Scope& scope, bool with_declarations);

  /// The samples of the scope's threads, whose stacks are still the scope's rows.
  std::vector<Model::Thread> read_threads(Scope& scope);

  /// Does both, and merges the scope's stacks into the model's call tree. `costs` are by frame, or empty.
  void add(const Group& group, Scope& scope, const std::vector<RuntimeCosts>& costs);

  Model model;

 private:
  void describe_lean(Model::Function& function, std::string_view symbol, bool with_declaration) const;

  std::vector<std::string>& notes_;
  lean::Sources* lean_sources_;
  std::unordered_map<std::string, Row> functions_;
  std::unordered_map<std::uint64_t, Row> frames_;
  StackTree stacks_;
  bool unit_known_ = false;
};

}  // namespace profilt
