#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "demangle/demangler.h"
#include "format/function_watch.h"
#include "format/pointers.h"
#include "json/patch.h"
#include "json/scanner.h"
#include "json/spelling.h"
#include "stream/pipeline.h"
#include "stream/read_ahead.h"

namespace profilt {

/// Checks one profile's JSON and demangles its string tables. Every other byte passes through, except a
/// byte-order mark. Only finding the entries needs the chunks in order; demangling them does not.
///
/// A name that only scripts' functions use is not Lean's. If the functions come after a name that could
/// be Lean's, as they may where strings are shared, it reads ahead to them.
class NameRewriter final : private json::Visitor {
 public:
  explicit NameRewriter(const Demangler& demangler, const json::Kernel& kernel = json::kernels().front())
      : demangler_(demangler), scanner_(*this, kernel) {}

  /// Runs a pipeline with its own filter. The first chunk must not end inside a byte-order mark.
  void rewrite(Source& source, Sink& sink, PipelineOptions options);

  /// Instead of `rewrite`: the same changes, as edits.
  json::Edits edits(Source& source);

  [[nodiscard]] std::uint64_t names() const { return names_; }
  [[nodiscard]] bool saw_addresses() const { return saw_addresses_; }
  [[nodiscard]] std::size_t addresses_in_use() const { return watch_.addresses_in_use(); }

  /// Says what may hold names but was passed over, if anything.
  [[nodiscard]] std::optional<std::string> omission() const;

 private:
  struct Entry {
    std::uint64_t begin;
    std::uint64_t end;
    StringTable table;
    bool is_script = false;
  };

  /// An entry whose functions are still to come.
  struct Undecided {
    std::size_t entry;
    std::size_t row;
    std::shared_ptr<NameUses> uses;
  };

  /// Bytes in which no entry is split: what was held back from earlier chunks, then most or all of this one.
  struct Window {
    std::uint64_t offset;
    std::string held;
    std::string_view fresh;
    std::vector<Entry> entries;

    std::string_view text() { return held.empty() ? fresh : held += std::exchange(fresh, {}); }
    std::optional<std::string_view> symbol(const Entry& entry) {
      return json::unquote(text().substr(entry.begin - offset, entry.end - entry.begin));
    }
  };

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::uint64_t offset) override;

  Window next_window(std::string_view chunk, bool last, ReadAhead& source);
  ChunkTask task_for(Window next);

  /// Decides the latest entries, as far as their functions are known.
  void decide();
  void decide_by_reading_ahead(Window& window, ReadAhead& source);

  /// Calls `change(entry, name)` for each entry of the window that has a new spelling.
  template <typename Change>
  void for_each_change(Window& window, Change change);

  bool demangle_location(std::string_view entry, std::string& out) const;

  const Demangler& demangler_;
  json::Scanner scanner_;
  FunctionWatch watch_;

  StringTable table_ = StringTable::kAbsent;
  bool in_element_ = false;
  std::optional<std::uint64_t> open_entry_;
  std::vector<Entry> entries_;
  std::size_t row_ = 0;
  std::vector<Undecided> undecided_;
  std::uint64_t scanned_ = 0;
  std::string held_;

  bool saw_table_ = false;
  bool saw_thread_ = false;
  bool saw_embedded_process_ = false;
  std::atomic<bool> saw_addresses_ = false;
  std::atomic<std::uint64_t> names_ = 0;
};

}  // namespace profilt
