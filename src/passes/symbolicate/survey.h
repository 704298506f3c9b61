#pragma once

#include <string>
#include <vector>

#include "demangle/demangler.h"
#include "format/document.h"
#include "passes/symbolicate/symbol_index.h"
#include "symbols/symbolizer.h"

namespace profilt {

/// How well a library's addresses are named, once symbolication is done.
struct LibraryAccount {
  struct Part {
    std::uint64_t addresses = 0;
    double share = 0;  ///< Of all samples' self weight, from 0 to 1.
  };

  std::string name;
  Part named;
  Part by_start;  ///< As `fun_<hex>`.
  Part unresolved;
  std::uint64_t improved = 0;  ///< By this run.
  SourceReport finding;

  /// Why addresses are unresolved.
  [[nodiscard]] std::string cause() const {
    return finding.problem.empty() ? "no symbol covers them" : finding.problem;
  }

  /// A line for the user.
  [[nodiscard]] std::string note() const;
};

/// What the sources know of a profile's addresses.
struct Symbolication {
  bool attempted = false;
  SymbolIndex index;
  std::vector<LibraryAccount> libraries;  ///< Those that gained something or lack something.
  std::uint64_t improved = 0;
  std::uint64_t unresolved = 0;
  std::string warning;  ///< What even a user who asked for quiet should hear.
};

/// Collects the addresses of `document`, which is stored at `path` if anywhere, and looks them up.
/// Throws BadInput for damaged tables.
Symbolication find_symbols(const Document& document, const std::string& path, Symbolizer& symbolizer,
                           const Demangler& demangler);

/// What a reader saw of the names that it was left with.
struct RemainingNames {
  bool addresses = false;
  bool names = false;
  std::uint64_t addresses_in_use = 0;  ///< If it counted them.
};

/// Lines for the user: how each library fared, and what to do about addresses that are left.
std::vector<std::string> symbol_notes(const Symbolication& symbols, const RemainingNames& remaining_names,
                                      const Summary& summary, const Symbolizer& symbolizer);

}  // namespace profilt
