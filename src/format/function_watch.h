#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/name_uses.h"
#include "format/pointers.h"
#include "json/scanner.h"

namespace profilt {

/// Follows a profile while it streams past, to learn what a string alone cannot tell: whether any shows Lean,
/// which of them name only scripts' functions, and how many addresses still name a function that is in a
/// library and in use (symbolication leaves the old names there). So that memory stays bounded, it looks at
/// no more than a table's first two million functions and eight million strings.
///
/// A copy shares the NameUses, so one that is sent ahead completes them for the original.
class FunctionWatch final : public json::Visitor {
 public:
  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void text(std::string_view bytes) override;

  /// The string table that is being read, if any, and how many of its entries have ended.
  [[nodiscard]] StringTable table() const { return table_; }
  [[nodiscard]] std::size_t row() const { return row_; }
  [[nodiscard]] bool saw_lean() const { return saw_lean_; }

  /// Of that table.
  [[nodiscard]] const std::shared_ptr<NameUses>& name_uses() const {
    return own_uses_ ? own_uses_ : shared_uses_;
  }

  /// Once the profile has ended.
  [[nodiscard]] std::size_t addresses_in_use() const { return found_.size(); }
  [[nodiscard]] bool missed_scripts() const { return missed_scripts_; }

 private:
  enum class CellKind { kNothing, kFrameFuncs, kNames, kResources, kFlags, kScripts, kEntry };

  void end_entry();
  void take_cell();
  void note_uses(NameUses& uses) const;
  void complete_uses();
  void end_tables();
  void end_strings();

  StringTable table_ = StringTable::kAbsent;
  bool saw_lean_ = false;
  bool in_shared_ = false;
  bool has_funcs_ = false;  // This thread's, or the shared ones, have ended.
  bool threads_have_funcs_ = false;
  bool missed_scripts_ = false;
  std::shared_ptr<NameUses> own_uses_;  // Null unless this thread's own strings have begun.
  std::shared_ptr<NameUses> shared_uses_ = std::make_shared<NameUses>();

  CellKind reading_ = CellKind::kNothing;
  std::uint32_t row_ = 0;
  std::string entry_;  // The start of the cell or the string that is being read.

  RowSet used_funcs_;
  RowSet funcs_without_library_;
  RowSet script_funcs_;
  std::vector<std::uint32_t> names_;
  RowSet used_names_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> addresses_;  // With the rows of their strings.
  std::vector<std::uint32_t> found_;
};

}  // namespace profilt
