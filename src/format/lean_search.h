#pragma once

#include <string>
#include <string_view>

#include "format/pointers.h"
#include "json/scanner.h"

namespace profilt {

/// Searches a profile's string tables for a sign of Lean, as its JSON streams past.
class LeanSearch final : private json::Visitor {
 public:
  LeanSearch() : scanner_(*this) {}

  /// Goes on from where `scanner` is: at `offset`, in `table`, and after `started` of a string there.
  LeanSearch(const json::Scanner& scanner, std::uint64_t offset, StringTable table, std::string started)
      : scanner_(scanner, *this),
        taken_(offset),
        table_(table),
        entry_(std::move(started)),
        in_entry_(!entry_.empty()) {}

  /// Returns whether to go on. A fault ends the search, and is left for the profile's reader to report.
  bool feed(std::string_view bytes);

  [[nodiscard]] bool found() const { return found_; }

 private:
  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::uint64_t offset) override;
  void take_until(std::uint64_t offset);

  json::Scanner scanner_;
  std::string_view rest_;  // Of the bytes being fed, from `taken_` on.
  std::uint64_t taken_ = 0;
  StringTable table_ = StringTable::kAbsent;
  std::string entry_;
  bool in_entry_ = false;
  bool found_ = false;
};

}  // namespace profilt
