#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "profilt/demangle.h"

namespace profilt {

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
  bool append(std::string_view symbol, std::string& out) const;

  /// For symbols with punctuation inside, whose end only their grammar can find: appends the readable form of
  /// one that starts `text`, and returns its size. Returns 0, with `out` as it was, if there is none.
  size_t append_leading(std::string_view text, std::string& out) const;

 private:
  DemangleOptions options_;
  std::vector<bool (*)(std::string_view, const DemangleOptions&, std::string&)> languages_;
  std::vector<size_t (*)(std::string_view, const DemangleOptions&, std::string&)> punctuated_languages_;
};

}  // namespace profilt
