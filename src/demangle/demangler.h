#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "profilt/demangle.h"

namespace profilt {

enum class Demangled {
  kNo,
  kYes,
  kOneWayOfSeveral,  ///< Other options print the symbol otherwise, so they need it.
};

/// `demangle` for many symbols: checks the options once and writes into the caller's buffer.
/// Immutable, so threads may share one.
class Demangler {
 public:
  /// Anything longer is no symbol.
  static constexpr size_t kMaxSymbolSize = 64 * 1024;

  /// Throws Error, listing the known languages, if `options` names another.
  explicit Demangler(const DemangleOptions& options);

  /// Appends the readable form of `symbol` to `out`, as valid UTF-8, and returns true.
  /// Returns false, with `out` as it was, if the symbol would not change.
  /// The name of a script's function is never Lean's, except under `compat`, whose model knows no scripts.
  bool append(std::string_view symbol, std::string& out, bool is_script = false) const {
    return print(symbol, out, is_script) != Demangled::kNo;
  }
  Demangled print(std::string_view symbol, std::string& out, bool is_script = false) const;

  /// A copy for one profile. A symbol that a C program could well have is Lean's only if `has_lean()`, which
  /// is asked whenever one is met, from any thread. A demangler that has been told, by its options or by this
  /// call, stays as it is.
  [[nodiscard]] Demangler for_profile(std::function<bool()> has_lean) const;
  [[nodiscard]] bool has_been_told() const;

  /// False for a symbol that is Lean's only in a profile with Lean, in one without.
  [[nodiscard]] bool may_be_leans(std::string_view symbol) const;

  /// Whether `append` may depend on `is_script`, or on the profile.
  [[nodiscard]] bool reads_as_lean(std::string_view symbol) const;

  /// For symbols with punctuation inside, whose end only their grammar can find: appends the readable form of
  /// one that starts `text`, and returns its size. Returns 0, with `out` as it was, if there is none.
  size_t append_leading(std::string_view text, std::string& out) const;

  /// Whether it prints Lean's names in our own notation, from which the symbols cannot be had back.
  [[nodiscard]] bool folds_lean() const { return !options_.compat && (candidates("l") & 1) != 0; }

  /// Whether a file may keep the symbols that it replaces. Lean's script keeps none.
  [[nodiscard]] bool keeps_symbols() const { return !options_.compat; }

  /// Whether it prints more of a symbol than the default notation keeps.
  [[nodiscard]] bool wants_symbols() const {
    return !options_.compat && (options_.raw || options_.indices || options_.return_types);
  }

 private:
  [[nodiscard]] unsigned candidates(std::string_view text) const {
    return text.empty() ? 0U : candidates_[static_cast<unsigned char>(text.front())];
  }

  Demangled print_unmarked(std::string_view symbol, std::string& out, bool is_script) const;

  /// Tries the languages in `rows`. Returns the bit of the one that changed the symbol, or 0.
  unsigned append_first(unsigned rows, std::string_view symbol, std::string& out) const;

  DemangleOptions options_;
  std::function<bool()> has_lean_;
  /// For each first byte, a bit for each chosen language whose symbols can start with it.
  std::array<uint8_t, 256> candidates_{};
};

}  // namespace profilt
