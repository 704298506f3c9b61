#pragma once

// What functions and frames mean, wherever the version keeps it.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "format/tables/stack_tables.h"

namespace profilt {

/// Each part is empty if unknown.
struct FunctionText {
  std::string_view name;
  std::string_view lib;
  std::string_view file;
  std::string_view symbol;  ///< What the name was demangled from, if that was kept.
  bool is_script = false;   ///< Flagged as JavaScript, as Python and WebAssembly are too. So not Lean's.

  [[nodiscard]] std::string_view symbol_or_name() const { return symbol.empty() ? name : symbol; }
};

/// For each function. Valid until the strings change.
std::vector<FunctionText> describe_functions(StackTables& tables);

/// For each function, what else must be equal for the viewer to take two that read alike for one. Empty where
/// it never does.
std::vector<std::string> function_details(const ThreadGroup& group, StackTables& tables);

/// Moves the symbols that profilt 0.2 kept in `funcTable.leanSymbol` to the strings.
void adopt_lean_symbols(StackTables& tables);

/// For each frame, a row of `libs` or kNone.
std::vector<Row> libraries_of_frames(StackTables& tables);

/// Up to version 52 a stack repeats its frame's category, or else its parent's. Call this when parents
/// change.
void inherit_categories(StackTables& tables);

/// Gives functions their source files, in all stack tables that share `texts`.
class SourceFiles {
 public:
  explicit SourceFiles(TextTables& texts);

  /// An empty `file` is none.
  void set(Table& funcs, Row func, const std::string& file);

 private:
  TextTables& texts_;
  std::unordered_map<std::string, Row> sources_;
};

/// Adds functions to tables that are made rather than read, and must outlive this.
class FunctionAdder {
 public:
  explicit FunctionAdder(StackTables& tables) : tables_(tables), files_(*tables.texts) {}

  Row add(const FunctionText& text);

 private:
  StackTables& tables_;
  SourceFiles files_;
  std::unordered_map<Row, Row> resources_;  // By their names.
};

}  // namespace profilt
