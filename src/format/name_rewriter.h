#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "demangle/demangler.h"
#include "format/function_watch.h"
#include "format/pointers.h"
#include "json/compose.h"
#include "json/scanner.h"
#include "json/spelling.h"
#include "stream/pipeline.h"
#include "stream/read_ahead.h"
#include "stream/spool.h"

namespace profilt {

/// Checks one profile's JSON and demangles its string tables. Every other byte passes through, except a
/// byte-order mark. Only finding the entries needs the chunks in order; demangling them does not.
///
/// A name that only scripts' functions use is not Lean's. If the functions come after a name that could
/// be Lean's, as they may where strings are shared, it reads ahead to them. Likewise if a name that could be
/// C's comes before any sign of Lean.
class NameRewriter final : private json::Visitor {
 public:
  struct Options {
    bool keeps_symbols = false;  ///< Adds kKeptSymbols, at the cost of demangling on one thread.
    std::function<SourcePtr()> reopen = nullptr;  ///< The JSON again, which spares a search the spool.
  };

  explicit NameRewriter(const Demangler& demangler) : NameRewriter(demangler, {}) {}
  NameRewriter(const Demangler& demangler, Options options,
               const json::Kernel& kernel = json::kernels().front());

  /// Runs a pipeline with its own filter. The first chunk must not end inside a byte-order mark.
  void rewrite(Source& source, Sink& sink, PipelineOptions options);

  /// Instead of `rewrite`: the same changes, as edits.
  json::Patches edits(Source& source);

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
    std::size_t row;
    std::shared_ptr<NameUses> uses;  ///< Null in a table whose entries say themselves which are scripts'.
    bool is_script = false;
  };

  /// The last byte of a thread, of the shared tables, or of their list of symbols. Symbols can go before it.
  struct Closing {
    std::uint64_t offset;
    std::string before;
    std::string_view after;
  };

  /// Bytes in which no entry is split: what was held back from earlier chunks, then most or all of this one.
  struct Window {
    std::uint64_t offset;
    std::string held;
    std::string_view fresh;
    std::vector<Entry> entries;
    std::vector<Closing> closings;

    std::string_view text() { return held.empty() ? fresh : held += std::exchange(fresh, {}); }
    std::optional<std::string_view> symbol(const Entry& entry) {
      return json::unquote(text().substr(entry.begin - offset, entry.end - entry.begin));
    }
  };

  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void end(std::string_view pointer, json::Kind kind, std::uint64_t offset) override;
  void text(std::string_view bytes) override { watch_.text(bytes); }

  Window next_window(std::string_view chunk, bool last, ReadAhead& source);
  ChunkTask task_for(Window next);

  void find_scripts(Window& window, ReadAhead& source);

  void look_for_lean(Window& window, ReadAhead& source);

  /// Calls `change(entry, symbol, name, demangled)` for each entry of the window that has a new spelling.
  template <typename Change>
  void for_each_change(Window& window, Change change);

  /// Reads the next window on this thread, and sets `more` unless it is the last.
  Window read_window(ReadAhead& source, bool& more);
  /// The window's changes, with the symbols that are kept.
  json::Patches patches_for(Window& window);
  SourcePtr rewritten_in_turn(ReadAhead& source);

  Options options_;
  bool is_lean_decided_;
  std::atomic<bool> has_lean_ = false;
  Demangler demangler_;
  json::Scanner scanner_;
  FunctionWatch watch_;

  std::optional<std::uint64_t> open_entry_;
  std::vector<Entry> entries_;

  bool is_empty_ = false;  // Nothing has ended since the last value began.
  std::vector<Closing> closings_;
  std::shared_ptr<Spool> symbols_;  // Those that have yet to be written; null for none.
  Buffer chunk_{1 << 16};
  std::uint64_t scanned_ = 0;
  std::string held_;

  bool saw_table_ = false;
  bool saw_thread_ = false;
  bool saw_embedded_process_ = false;
  std::atomic<bool> saw_addresses_ = false;
  std::atomic<std::uint64_t> names_ = 0;
};

}  // namespace profilt
