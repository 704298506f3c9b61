#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace profilt {

struct DemangleOptions {
  /// Prints every component of a Lean name, instead of folding the compiler's suffixes into flags.
  bool raw = false;
  /// Prints exactly what Lean's `lean_demangle.py` does, faults included. Other languages stay mangled.
  bool compat = false;
  /// Shows the return types of JVM methods.
  bool return_types = false;
  /// Any of "lean", "jvm", "cpp", "rust", "d", "ocaml" and "scala". Empty means all.
  std::vector<std::string> languages;
  /// Keeps the numbers of Lean's literals and specialisations, so that different symbols never print alike.
  bool indices = false;
};

/// Returns the readable form of `symbol`, or `symbol` itself unless it is certainly a mangled name:
///
///     profilt::demangle("l_A_b") == "A.b"
///
/// Thread-safe, and does no I/O. Throws Error only if `options` names an unknown language.
[[nodiscard]] std::string demangle(std::string_view symbol, const DemangleOptions& options = {});

}  // namespace profilt
