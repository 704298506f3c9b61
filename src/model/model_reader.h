#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "demangle/demangler.h"
#include "format/tables/scope.h"
#include "model/lean_declarations.h"
#include "model/model.h"

namespace profilt {

/// Adds the functions and frames of scopes to a model, joining functions as the viewer does.
class FrameReader {
 public:
  /// All arguments must outlive this.
  FrameReader(Model& model, const Demangler& demangler, LeanDeclarations declarations)
      : model_(model), demangler_(demangler), declarations_(std::move(declarations)) {}

  /// The model's frame for each of the scope's. `costs` are by the scope's frame, or empty.
  std::vector<Row> add(const Group& group, Scope& scope, const std::vector<RuntimeCosts>& costs);

  /// How many of the functions have only an address for a name.
  [[nodiscard]] std::size_t addresses() const { return addresses_; }

 private:
  std::vector<Row> add_functions(const Group& group, Scope& scope);

  Model& model_;
  const Demangler& demangler_;
  LeanDeclarations declarations_;
  std::size_t addresses_ = 0;
  std::unordered_map<std::string, Row> functions_;
  std::unordered_map<std::uint64_t, Row> frames_[2];  // Inlined ones are in the second.
};

}  // namespace profilt
