#include "format/name_rewriter.h"

#include <algorithm>
#include <utility>

#include "demangle/lean/lean_symbol.h"
#include "format/location.h"
#include "format/tables/string_table.h"
#include "json/compose.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// Feeds a scanner that is sent ahead, until `is_done` or a fault. That is left for the one that follows to
/// report.
template <typename IsDone>
auto feeding(json::Scanner& scout, IsDone is_done) {
  return [&scout, is_done](std::string_view bytes) {
    try {
      scout.feed(bytes);
    } catch (const BadInput&) {
      return false;
    }
    return !is_done();
  };
}

bool may_own_strings(std::string_view pointer) {
  return pointer == "/shared" || within_process(pointer) == "/threads/*";
}

bool is_symbol_list(std::string_view pointer, json::Kind kind) {
  return kind == json::Kind::kArray && pointer.substr(pointer.rfind('/') + 1) == kKeptSymbols &&
         may_own_strings(parent_of(pointer));
}

}  // namespace

NameRewriter::NameRewriter(const Demangler& demangler, Options options, const json::Kernel& kernel)
    : options_(std::move(options)),
      is_lean_decided_(demangler.has_been_told()),
      demangler_(demangler.for_profile([this] { return has_lean_.load(); })),
      scanner_(*this, kernel) {}

bool NameRewriter::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  const bool is_entry = watch_.table() != StringTable::kAbsent;
  const bool watched = watch_.begin(pointer, kind, offset);
  is_empty_ = true;
  if (is_entry && kind == json::Kind::kString) open_entry_ = offset;
  if (is_entry) return false;
  saw_table_ |= watch_.table() != StringTable::kAbsent;
  saw_thread_ |= pointer == "/threads/*";
  saw_embedded_process_ |= is_embedded_process(pointer, kind);
  return watched || (options_.keeps_symbols && is_symbol_list(pointer, kind));
}

void NameRewriter::end(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  if (open_entry_ && offset - *open_entry_ <= json::kMaxLiteral) {
    entries_.push_back({*open_entry_, offset, watch_.table(), watch_.row(),
                        watch_.table() == StringTable::kNames ? watch_.name_uses() : nullptr});
  }
  open_entry_.reset();
  watch_.end(pointer, kind, offset);
  if (options_.keeps_symbols && is_symbol_list(pointer, kind))
    closings_.push_back({offset - 1, is_empty_ ? "" : ",", ""});
  if (options_.keeps_symbols && kind == json::Kind::kObject && may_own_strings(pointer))
    closings_.push_back({offset - 1, ',' + json::quoted(kKeptSymbols) + ":[", "]"});
  is_empty_ = false;
}

void NameRewriter::find_scripts(Window& window, ReadAhead& source) {
  for (Entry& entry : window.entries) {
    if (!entry.uses) continue;
    NameUses& uses = *entry.uses;
    if (!uses.complete && demangler_.reads_as_lean(window.symbol(entry).value_or(""))) {
      FunctionWatch watch = watch_;
      json::Scanner scout(scanner_, watch);
      source.peek(feeding(scout, [&] { return uses.complete; }));
      uses.complete = true;  // If the scout stopped short, the profile is going to be refused.
    }
    entry.is_script = uses.only_by_scripts(entry.row);
  }
}

void NameRewriter::look_for_lean(Window& window, ReadAhead& source) {
  const auto depends_on_it = [&](const Entry& entry) {
    const std::string_view text = window.symbol(entry).value_or("");
    const std::string_view name = entry.table == StringTable::kNames ? text : parse_location(text).name;
    return !entry.is_script && lean::could_be_c(name) && demangler_.reads_as_lean(name);
  };
  has_lean_ = is_lean_decided_ = watch_.saw_lean();
  if (is_lean_decided_ || std::ranges::none_of(window.entries, depends_on_it)) return;

  FunctionWatch watch = options_.reopen ? FunctionWatch() : watch_;
  json::Scanner scout = options_.reopen ? json::Scanner(watch) : json::Scanner(scanner_, watch);
  const auto feed = feeding(scout, [&] { return watch.saw_lean(); });
  options_.reopen ? options_.reopen()->read_while(feed) : source.peek(feed);
  has_lean_ = watch.saw_lean();
  is_lean_decided_ = true;
}

NameRewriter::Window NameRewriter::next_window(std::string_view chunk, bool last, ReadAhead& source) {
  source.pass(chunk.size());
  scanner_.feed(chunk);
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
  find_scripts(window, source);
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

NameRewriter::Window NameRewriter::read_window(ReadAhead& source, bool& more) {
  const std::string_view chunk = source.fill(chunk_.span());
  more = chunk.size() == chunk_.span().size();
  return next_window(chunk, !more, source);
}

json::Patches NameRewriter::patches_for(Window& window) {
  json::Patches patches;
  auto closing = window.closings.begin();
  const auto close_before = [&](std::uint64_t offset) {
    for (; closing != window.closings.end() && closing->offset < offset; ++closing) {
      if (!symbols_) continue;
      symbols_->append(closing->after);
      patches.push_back({closing->offset, closing->offset, json::fixed_text(closing->before)});
      patches.push_back({closing->offset, closing->offset,
                         [list = std::move(symbols_)] { return list->open(1, list->size()); }});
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
        patches.push_back({entry.begin, entry.end, json::fixed_text(json::quoted(name))});
      });
  close_before(UINT64_MAX);
  return patches;
}

// A table's symbols may be too many for memory, so they cannot be part of a chunk's result.
SourcePtr NameRewriter::rewritten_in_turn(ReadAhead& source) {
  return concatenate([this, &source, more = true, text = std::shared_ptr<Spool>()]() mutable -> SourcePtr {
    if (!more) return nullptr;
    Window window = read_window(source, more);
    text = std::make_shared<Spool>(window.text());
    json::Patches patches = patches_for(window);
    for (json::Patch& patch : patches)
      patch = {patch.begin - window.offset, patch.end - window.offset, std::move(patch.text)};
    return json::patched(*text, 0, text->size(), std::move(patches));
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
  for (bool more = true; more;) {
    Window window = read_window(ahead, more);
    std::ranges::move(patches_for(window), std::back_inserter(edits));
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
