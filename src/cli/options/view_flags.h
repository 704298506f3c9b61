#pragma once

#include <string>
#include <vector>

#include "cli/options/flags.h"
#include "model/read_profile.h"
#include "stream/input.h"

namespace profilt::cli {

/// What `top`, `folded` and `report` share: the input, how it is read, and the filters.
class ViewFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Checks the options, throwing UsageError, and then opens the input.
  [[nodiscard]] Input open();

  /// Reads and filters `input`, or another one to compare with it. Notes go to stderr. Call `open` first.
  [[nodiscard]] Loaded load(Input& input, Need need = Need::kCallTree) const;

  /// As if --hide-runtime were given. Call it before `open`.
  void hide_runtime() { select_flags_.hide_runtime(); }

  /// Call `open` first.
  [[nodiscard]] const SourceOptions& sources() const { return reading_.sources; }

  /// The filters as they were given; empty if there are none.
  [[nodiscard]] std::string describe_filters() const { return select_flags_.describe(); }

 private:
  std::string path_;
  NameFlags name_flags_;
  SymbolFlags symbol_flags_;
  SourceFlags source_flags_;
  SelectFlags select_flags_;
  Reading reading_;
};

}  // namespace profilt::cli
