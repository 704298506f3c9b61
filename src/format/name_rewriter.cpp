#include "format/name_rewriter.h"

#include <utility>

#include "demangle/lean/lean_symbol.h"
#include "format/lean_search.h"
#include "format/location.h"
#include "format/tables/string_table.h"
#include "json/compose.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// Goes on from where a scanner and its watch are, and leaves them there.
class Scout final : private json::Visitor {
 public:
  Scout(const json::Scanner& scanner, FunctionWatch watch)
      : watch_(std::move(watch)), scanner_(scanner, *this) {}

  /// Returns false at a fault, which is left for the scanner that follows to report.
  bool feed(std::string_view bytes) try {
    watch_.start_chunk(bytes);
    scanner_.feed(bytes);
    watch_.end_chunk();
    return true;
  } catch (const BadInput&) {
    return false;
  }

 private:
  bool begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) override {
    return watch_.begin(pointer, kind, offset) || leads_to_string_table(pointer, kind);
  }
  void end(std::uint64_t offset) override { watch_.end(offset); }

  FunctionWatch watch_;
  json::Scanner scanner_;
};

}  // namespace

NameRewriter::NameRewriter(const Demangler& demangler, Options options, const json::Kernel& kernel)
    : options_(std::move(options)),
      is_lean_decided_(demangler.has_been_told()),
      demangler_(demangler.for_profile([this] { return has_lean_.load(); })),
      scanner_(*this, kernel) {}

bool NameRewriter::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  const bool watched = watch_.begin(pointer, kind, offset);
  ++depth_;
  saw_symbol_ = symbols_depth_ != 0;
  if (saw_symbol_) return false;
  if (table_ != StringTable::kAbsent) {
    in_element_ = true;
    if (kind == json::Kind::kString) open_entry_ = offset;
    return false;
  }
  table_ = string_table_at(pointer, kind);
  row_ = 0;
  saw_table_ |= table_ != StringTable::kAbsent;
  saw_thread_ |= pointer == "/threads/*";
  saw_embedded_process_ |= is_embedded_process(pointer, kind);
  if (options_.keeps_symbols) {
    if (kind == json::Kind::kObject && (pointer == "/shared" || within_process(pointer) == "/threads/*"))
      owner_depth_ = depth_;
    if (kind == json::Kind::kArray && depth_ == owner_depth_ + 1 &&
        pointer.substr(pointer.rfind('/') + 1) == kKeptSymbols)
      symbols_depth_ = depth_;
  }
  return symbols_depth_ != 0 || watched || table_ != StringTable::kAbsent ||
         leads_to_string_table(pointer, kind);
}

void NameRewriter::end(std::uint64_t offset) {
  watch_.end(offset);
  if (depth_ == symbols_depth_) {
    closings_.push_back({offset - 1, saw_symbol_ ? "," : "", ""});
    symbols_depth_ = 0;
  } else if (depth_ == owner_depth_) {
    closings_.push_back({offset - 1, ',' + json::quoted(kKeptSymbols) + ":[", "]"});
    owner_depth_ = 0;
  }
  --depth_;
  if (!std::exchange(in_element_, false)) table_ = StringTable::kAbsent;
  if (open_entry_ && offset - *open_entry_ <= json::kMaxLiteral) {
    entries_.push_back({*open_entry_, offset, table_, row_});
    if (table_ == StringTable::kNames) {
      const std::shared_ptr<NameUses>& uses = watch_.name_uses();
      entries_.back().is_script = uses->only_by_scripts(row_);
      if (!uses->complete) undecided_.push_back({entries_.size() - 1, uses});
    }
  }
  open_entry_.reset();
  ++row_;
  decide();
}

void NameRewriter::decide() {
  for (; !undecided_.empty() && undecided_.back().uses->complete; undecided_.pop_back()) {
    const auto& [entry, uses] = undecided_.back();
    entries_[entry].is_script = uses->only_by_scripts(entries_[entry].row);
  }
}

void NameRewriter::decide_by_reading_ahead(Window& window, ReadAhead& source) {
  for (const Undecided& undecided : std::exchange(undecided_, {})) {
    Entry& entry = window.entries[undecided.entry];
    NameUses& uses = *undecided.uses;
    if (!uses.complete && demangler_.reads_as_lean(window.symbol(entry).value_or(""))) {
      Scout scout(scanner_, watch_);
      source.peek([&](std::string_view bytes) { return scout.feed(bytes) && !uses.complete; });
      uses.complete = true;  // If the scout stopped short, the profile is going to be refused.
    }
    entry.is_script = uses.only_by_scripts(entry.row);
  }
}

void NameRewriter::look_for_lean(Window& window, ReadAhead& source) {
  bool matters = false;
  for (const Entry& entry : window.entries) {
    const std::string_view text = window.symbol(entry).value_or("");
    if (entry_shows_lean(entry.table, text)) {
      has_lean_ = is_lean_decided_ = true;
      return;
    }
    const std::string_view name = entry.table == StringTable::kNames ? text : parse_location(text).name;
    matters = matters || (!entry.is_script && lean::could_be_c(name) && demangler_.reads_as_lean(name));
  }
  if (!matters) return;
  LeanSearch search = options_.reopen ? LeanSearch() : LeanSearch(scanner_, scanned_, table_, held_);
  if (options_.reopen) {
    const Buffer buffer(1 << 16);
    const SourcePtr json = options_.reopen();
    for (std::string_view bytes; !(bytes = json->fill(buffer.span())).empty() && search.feed(bytes);) {
    }
  } else {
    source.peek([&](std::string_view bytes) { return search.feed(bytes); });
  }
  has_lean_ = search.found();
  is_lean_decided_ = true;
}

NameRewriter::Window NameRewriter::next_window(std::string_view chunk, bool last, ReadAhead& source) {
  source.pass(chunk.size());
  watch_.start_chunk(chunk);
  scanner_.feed(chunk);
  watch_.end_chunk();
  if (last) scanner_.finish();
  if (scanned_ == 0 && chunk.starts_with(json::kByteOrderMark)) {
    scanned_ = json::kByteOrderMark.size();
    chunk.remove_prefix(json::kByteOrderMark.size());
  }
  Window window{scanned_ - held_.size(), "", chunk, std::exchange(entries_, {}),
                std::exchange(closings_, {})};
  scanned_ += chunk.size();

  const std::size_t hold =
      open_entry_ && scanned_ - *open_entry_ < json::kMaxLiteral ? scanned_ - *open_entry_ : 0;
  if (hold > chunk.size()) {
    held_ += std::exchange(window.fresh, {});
  } else {
    window.held = std::exchange(held_, std::string(chunk.substr(chunk.size() - hold)));
    window.fresh.remove_suffix(hold);
  }
  decide_by_reading_ahead(window, source);
  if (!is_lean_decided_) look_for_lean(window, source);
  return window;
}

template <typename Change>
void NameRewriter::for_each_change(Window& window, Change change) {
  std::uint64_t count = 0;
  std::string name;
  for (const Entry& entry : window.entries) {
    const auto symbol = window.symbol(entry);
    if (!symbol) continue;
    if (!saw_addresses_ && is_address(*symbol)) saw_addresses_ = true;
    name.clear();
    const Demangled demangled = print_entry(demangler_, entry.table, *symbol, name, entry.is_script);
    if (demangled == Demangled::kNo) continue;
    change(entry, *symbol, name, demangled);
    ++count;
  }
  names_ += count;
}

template <typename Edit>
bool NameRewriter::edit_window(ReadAhead& source, Window& window, Edit edit) {
  const std::string_view chunk = source.fill(chunk_.span());
  const bool last = chunk.size() < chunk_.span().size();
  window = next_window(chunk, last, source);
  auto closing = window.closings.begin();
  const auto close_before = [&](std::uint64_t offset) {
    for (; closing != window.closings.end() && closing->offset < offset; ++closing) {
      if (!symbols_) continue;
      symbols_->append(closing->after);
      const auto list = [spool = std::move(symbols_)] { return spool->open(1, spool->size()); };
      edit(closing->offset, closing->offset, closing->before, list);
    }
  };
  for_each_change(
      window, [&](const Entry& entry, std::string_view symbol, std::string_view name, Demangled demangled) {
        close_before(entry.begin);
        if (options_.keeps_symbols && demangled == Demangled::kOneWayOfSeveral) {
          std::string element = ",";
          append_kept_symbol(element, entry.row, name, symbol);
          (symbols_ ? symbols_ : symbols_ = std::make_shared<Spool>())->append(element);
        }
        edit(entry.begin, entry.end, json::quoted(name), nullptr);
      });
  close_before(UINT64_MAX);
  return !last;
}

// A table's symbols may be too many for memory, so they cannot be part of a chunk's result.
SourcePtr NameRewriter::rewritten_in_turn(ReadAhead& source) {
  return concatenate([this, &source, more = true]() mutable -> SourcePtr {
    if (!more) return nullptr;
    Window window{};
    std::vector<json::LazyText> parts;
    std::string out;
    std::size_t done = 0;
    more = edit_window(
        source, window,
        [&](std::uint64_t begin, std::uint64_t end, std::string_view text, const json::LazyText& list) {
          out.append(window.text().substr(done, begin - window.offset - done)).append(text);
          done = end - window.offset;
          if (list) parts.insert(parts.end(), {json::fixed_text(std::exchange(out, {})), list});
        });
    parts.push_back(json::fixed_text(std::move(out.append(window.text().substr(done)))));
    return json::sequence(std::move(parts));
  });
}

void NameRewriter::rewrite(Source& source, Sink& sink, PipelineOptions options) {
  ReadAhead ahead(source);
  if (options_.keeps_symbols) return run_pipeline(*rewritten_in_turn(ahead), sink, options);
  options.filter = [&](std::string_view chunk, bool last) {
    return task_for(next_window(chunk, last, ahead));
  };
  run_pipeline(ahead, sink, options);
}

ChunkTask NameRewriter::task_for(Window next) {
  return [this, window = std::move(next)](std::string& out) mutable -> std::string_view {
    const std::string_view text = window.text();
    std::size_t done = 0;
    out.clear();
    for_each_change(window,
                    [&](const Entry& entry, std::string_view /*symbol*/, std::string_view name, Demangled) {
                      out += text.substr(done, entry.begin - window.offset - done);
                      json::append_quoted(out, name);
                      done = entry.end - window.offset;
                    });
    return done == 0 ? text : out += text.substr(done);
  };
}

json::Patches NameRewriter::edits(Source& source) {
  json::Patches edits;
  ReadAhead ahead(source);
  Window window{};
  const auto add = [&](std::uint64_t begin, std::uint64_t end, std::string text, const json::LazyText& list) {
    edits.push_back({begin, end, list ? text + list()->read_all() : std::move(text)});
  };
  while (edit_window(ahead, window, add)) {
  }
  return edits;
}

std::optional<std::string> NameRewriter::omission() const {
  if (saw_embedded_process_) {
    return "its child processes were not rewritten, since they are embedded as strings (Gecko format 4 or "
           "older); --upgrade converts them";
  }
  if (saw_thread_ && !saw_table_)
    return "it was not rewritten, since it has no string table in any known place";
  if (watch_.missed_scripts())
    return "it has too many functions or strings to tell all scripts' names from Lean's; if it has no Lean, "
           "leave that out of --lang";
  return std::nullopt;
}

}  // namespace profilt
