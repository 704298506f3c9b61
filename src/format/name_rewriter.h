#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "demangle/demangler.h"
#include "format/address_watch.h"
#include "format/pointers.h"
#include "json/patch.h"
#include "json/scanner.h"
#include "stream/pipeline.h"

namespace profilt {

/// Checks one profile's JSON and demangles its string tables. Every other byte passes through, except a
/// byte-order mark. Only finding the entries needs the chunks in order; demangling them does not.
class NameRewriter final : private json::Visitor {
 public:
  explicit NameRewriter(const Demangler& demangler, const json::Kernel& kernel = json::kernels().front())
      : demangler_(demangler), scanner_(*this, kernel) {}

  /// A ChunkFilter. The first chunk must not end inside a byte-order mark.
  ChunkTask filter(std::string_view chunk, bool last);

  /// Instead of `filter`: the same changes, as edits.
  json::Edits edits(Source& source);

  [[nodiscard]] std::uint64_t names() const { return names_; }
  [[nodiscard]] bool saw_addresses() const { return saw_addresses_; }
  [[nodiscard]] std::size_t addresses_in_use() const { return watch_.count(); }

  /// Says what may hold names but was passed over, if anything.
  [[nodiscard]] std::optional<std::string> omission() const;

 private:
  struct Entry {
    std::uint64_t begin;
    std::uint64_t end;
    StringTable table;
  };

  /// Bytes in which no entry is split: what was held back from earlier chunks, then most or all of this one.
  struct Window {
    std::uint64_t offset;
    std::string held;
    std::string_view fresh;
    std::vector<Entry> entries;

    std::string_view text() { return held.empty() ? fresh : held += std::exchange(fresh, {}); }
  };

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::uint64_t offset) override;

  Window next_window(std::string_view chunk, bool last);

  /// Calls `change(entry, literal)` for each entry of the window that has a new spelling.
  template <typename Change>
  void for_each_change(const Window& window, std::string_view text, Change change);

  bool demangle_location(std::string_view entry, std::string& out) const;

  const Demangler& demangler_;
  json::Scanner scanner_;
  AddressWatch watch_;

  StringTable table_ = StringTable::kAbsent;
  bool in_element_ = false;
  std::optional<std::uint64_t> open_entry_;
  std::vector<Entry> entries_;
  std::uint64_t scanned_ = 0;
  std::string held_;

  bool saw_table_ = false;
  bool saw_thread_ = false;
  bool saw_embedded_process_ = false;
  std::atomic<bool> saw_addresses_ = false;
  std::atomic<std::uint64_t> names_ = 0;
};

}  // namespace profilt
