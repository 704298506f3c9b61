#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "demangle/demangler.h"
#include "passes/symbolicate/sites.h"

namespace profilt {

/// The symbols of one profile's addresses. Names and functions are numbered once, since every thread repeats
/// them.
class SymbolIndex {
 public:
  /// A name in a file is one function, inlined or not. With no file, only the symbol's start tells two apart.
  struct Function {
    Row library;
    Address start;  ///< 0 if it has a file.
    Row name;
    Row file;  ///< kNone if it has none.

    auto operator<=>(const Function&) const = default;
  };

  struct Call {
    Row function;
    std::uint32_t line;
  };

  struct Entry {
    Address start;
    std::optional<std::uint32_t> size;
    Detail detail;
    bool corrected;
    Row first_call;
    Row call_count;
  };

  /// In the order of their sites' keys. The result is valid until the next call.
  const Entry& add(const Site& site, const Symbol& symbol);

  /// Null if it has no symbol.
  [[nodiscard]] const Entry* find(const Site& site) const;

  /// The symbol's own function, then each one inlined in the one before.
  [[nodiscard]] std::span<const Call> calls(const Entry& entry) const {
    return std::span(calls_).subspan(entry.first_call, entry.call_count);
  }
  [[nodiscard]] const Function& function(Row number) const { return functions_[number]; }
  [[nodiscard]] const std::string& text(Row number) const { return texts_[number]; }
  [[nodiscard]] const Strings& texts() const { return texts_; }

  /// Whether `entry` should replace what is known, which is called `name`.
  [[nodiscard]] bool improves(const Entry& entry, Detail known, std::string_view name,
                              const Demangler& demangler) const;

 private:
  Row number_of(const Site& site, const Symbol& symbol, const Symbol::Call& call);

  std::vector<std::uint64_t> keys_;
  std::vector<Entry> entries_;
  std::vector<Call> calls_;
  std::vector<Function> functions_;
  std::map<Function, Row> function_numbers_;
  Strings texts_;
};

}  // namespace profilt
