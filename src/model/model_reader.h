#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "demangle/demangler.h"
#include "format/tables/stack_tables.h"
#include "model/lean_declarations.h"
#include "model/model.h"

namespace profilt {

/// Adds the functions and frames of stack tables to a model, joining functions as the viewer does.
class FrameReader {
 public:
  /// All arguments must outlive this.
  FrameReader(Model& model, const Demangler& demangler, LeanDeclarations declarations)
      : model_(model), demangler_(demangler), declarations_(std::move(declarations)) {}

  /// The model's frame for each of the tables'.
  std::vector<Row> add(const ThreadGroup& group, StackTables& tables);

  /// How many of the functions have only an address for a name.
  [[nodiscard]] std::size_t addresses() const { return addresses_; }

 private:
  std::vector<Row> add_functions(const ThreadGroup& group, StackTables& tables);

  Model& model_;
  const Demangler& demangler_;
  LeanDeclarations declarations_;
  std::size_t addresses_ = 0;
  std::unordered_map<std::string, Row> functions_;
  std::unordered_map<std::uint64_t, Row> frames_[2];  // Inlined ones are in the second.
};

}  // namespace profilt
