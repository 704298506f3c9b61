#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "format/tables/rows.h"
#include "json/outline.h"

namespace profilt {

/// A string table. An entry that is not changed keeps its spelling.
class Strings {
 public:
  Strings() = default;
  explicit Strings(json::Value array);

  [[nodiscard]] Row size() const { return static_cast<Row>(entries_.size()); }

  /// Cut short if it is longer than any name. Empty for kNone, and for an entry that is no string.
  [[nodiscard]] const std::string& operator[](Row row) const;

  /// Whether that text is all of it, exactly.
  [[nodiscard]] bool is_exact(Row row) const { return entries_[row].exact; }

  /// The text, however long it is.
  [[nodiscard]] std::string whole(Row row) const;

  void set(Row row, std::string text);

  /// Adds `text`, unless this has added it before.
  Row add(const std::string& text);

  /// For a caller that knows which texts it has added.
  Row add_new(std::string text);

  // The rest is for format/.

  void keep(const RowMask& mask);
  void append(Strings other);

  /// Must not outlive this.
  [[nodiscard]] SourcePtr print() const;

 private:
  struct Entry {
    std::string text;
    const Seekable* stored = nullptr;  // Set only if quoting `text` would not give these bytes.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool exact = true;
  };

  json::Value array_;
  std::vector<Entry> entries_;
  Row untouched_ = 0;  // How many entries `array_` has, or kNone once any of them has changed.
  std::unordered_map<std::string, Row> added_;
};

}  // namespace profilt
