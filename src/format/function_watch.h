#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/name_uses.h"
#include "json/scanner.h"

namespace profilt {

/// Follows the functions of a processed profile while it streams past, to learn what its strings alone cannot
/// tell: which of them name only scripts' functions, and how many addresses still name a function that is in
/// a library and in use (symbolication leaves the old names there). So that memory stays bounded, it looks at
/// no more than a table's first two million functions and eight million strings.
///
/// A copy shares the NameUses, so one that is sent ahead completes them for the original.
class FunctionWatch final : public json::Visitor {
 public:
  /// Around each chunk that the scanner is fed.
  void start_chunk(std::string_view chunk) { chunk_ = chunk; }
  void end_chunk() { take_until(taken_ + chunk_.size()); }

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::uint64_t offset) override;

  /// Of the string table that is being read.
  [[nodiscard]] const std::shared_ptr<NameUses>& name_uses() const {
    return own_uses_ ? own_uses_ : shared_uses_;
  }

  /// Once the profile has ended.
  [[nodiscard]] std::size_t addresses_in_use() const { return found_.size(); }
  [[nodiscard]] bool missed_scripts() const { return missed_scripts_; }

 private:
  enum class CellKind { kNothing, kFrameFuncs, kNames, kResources, kFlags, kScripts, kEntry };

  void take_until(std::uint64_t offset);
  void take_number();
  void note_uses(NameUses& uses) const;
  void complete_uses();
  void end_tables();
  void end_strings();

  std::string_view chunk_;  // What is left of it, from `taken_` on.
  std::uint64_t taken_ = 0;
  int depth_ = 0;
  int owner_depth_ = 0;    // 0 outside a thread and the shared tables.
  int strings_depth_ = 0;  // 0 outside a string table.
  int funcs_depth_ = 0;    // 0 outside a table of functions.
  int threads_depth_ = 0;  // 0 outside the list of threads.
  bool in_shared_ = false;
  bool has_funcs_ = false;  // This thread's, or the shared ones, have ended.
  bool threads_have_funcs_ = false;
  bool missed_scripts_ = false;
  std::shared_ptr<NameUses> own_uses_;  // Null unless this thread's own strings have begun.
  std::shared_ptr<NameUses> shared_uses_ = std::make_shared<NameUses>();

  CellKind reading_ = CellKind::kNothing;
  std::uint32_t row_ = 0;
  bool has_cells_ = false;
  std::int64_t number_ = 0;  // Negative for null and -1.
  std::string spelled_;      // The cell so far, unless that is only digits.
  std::string entry_;

  RowSet used_funcs_;
  RowSet funcs_without_library_;
  RowSet script_funcs_;
  std::vector<std::uint32_t> names_;
  RowSet used_names_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> addresses_;  // With the rows of their strings.
  std::vector<std::uint32_t> found_;
};

}  // namespace profilt
