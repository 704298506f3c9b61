#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "format/tables/rows.h"
#include "json/outline.h"

namespace profilt {

/// A member of our own, beside a string table: `[row, CRC-32 of that string, symbol]` for strings that were
/// demangled. The checksum shows up a row that another program has changed or renumbered.
inline constexpr std::string_view kKeptSymbols = "symbolsOfStrings";

/// Appends an element of that list.
void append_kept_symbol(std::string& out, std::size_t row, std::string_view text, std::string_view symbol);

/// A string table. An entry that is not changed keeps its spelling.
class Strings {
 public:
  Strings() = default;
  /// Those of a thread, or the shared ones.
  explicit Strings(json::Value owner);

  [[nodiscard]] Row size() const { return static_cast<Row>(entries_.size()); }

  /// Cut short if it is longer than any name. Empty for kNone, and for an entry that is no string.
  [[nodiscard]] const std::string& operator[](Row row) const;

  /// Whether that text is all of it, exactly.
  [[nodiscard]] bool is_exact(Row row) const { return entries_[row].exact; }

  /// The text, however long it is.
  [[nodiscard]] std::string whole(Row row) const;

  /// What it was demangled from, if that was kept. Otherwise empty.
  [[nodiscard]] std::string_view symbol(Row row) const { return entries_[row].symbol; }

  void set(Row row, std::string text, std::string symbol = "");
  void forget_symbol(Row row) { entries_[row].symbol.clear(); }

  /// Adds `text`, unless this has added it before.
  Row add(const std::string& text, std::string_view symbol = "");

  /// For a caller that knows which texts it has added.
  Row add_new(std::string text);

  // The rest is for format/.

  void keep(const RowMask& mask);
  void append(Strings other);

  /// Must not outlive this.
  [[nodiscard]] SourcePtr print() const;
  [[nodiscard]] SourcePtr print_symbols() const;
  [[nodiscard]] bool has_symbols() const;
  [[nodiscard]] json::Value stored() const { return array_; }

 private:
  struct Entry {
    std::string text;
    const Seekable* stored = nullptr;  // Set only if quoting `text` would not give these bytes.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool exact = true;
    std::string symbol = {};
  };

  void read_texts();
  void read_symbols(json::Value list);

  json::Value array_;
  std::vector<Entry> entries_;
  Row untouched_ = 0;  // How many entries `array_` has, or kNone once any of them has changed.
  std::unordered_map<std::string, Row> added_;
};

}  // namespace profilt
