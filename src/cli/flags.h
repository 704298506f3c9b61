#pragma once

// Options that several commands share.

#include <initializer_list>
#include <string>
#include <vector>

#include "cli/command.h"
#include "profilt/demangle.h"
#include "profilt/rewrite.h"

namespace profilt::cli {

class NameFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for an unknown language.
  [[nodiscard]] DemangleOptions resolve() const;

 private:
  DemangleOptions chosen_;
};

class SymbolFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Throws UsageError for a missing directory or a malformed URL.
  [[nodiscard]] SymbolOptions resolve() const;

 private:
  SymbolOptions chosen_;
  bool disabled_ = false;
};

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups);

}  // namespace profilt::cli
