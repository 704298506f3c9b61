#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/flags.h"
#include "model/filters.h"
#include "model/model.h"
#include "stream/input.h"

namespace profilt::cli {

/// Throws UsageError, naming `option`, if one is not valid.
std::vector<Pattern> compile_patterns(std::string_view option, const std::vector<std::string>& expressions);

/// What `top`, `folded` and `report` share: the input, how it is read, and the filters.
class ViewFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Checks the options, throwing UsageError, and then opens the input.
  [[nodiscard]] Input open();

  /// Reads and filters `input`, or another one to compare with it. Notes go to stderr. Call `open` first.
  [[nodiscard]] Model load(Input& input) const;

  /// The filters as they were given; empty if there are none.
  [[nodiscard]] std::string describe_filters() const;

 private:
  std::string path_;
  NameFlags name_flags_;
  SymbolFlags symbol_flags_;
  std::vector<std::string> threads_, focus_, ignore_, hide_;

  DemangleOptions names_;
  SymbolOptions symbols_;
  Filters filters_;
};

}  // namespace profilt::cli
