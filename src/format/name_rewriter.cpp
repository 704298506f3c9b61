#include "format/name_rewriter.h"

#include <utility>

#include "format/location.h"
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

bool NameRewriter::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  const bool watched = watch_.begin(pointer, kind, offset);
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
  return watched || table_ != StringTable::kAbsent || leads_to_string_table(pointer, kind);
}

void NameRewriter::end(std::uint64_t offset) {
  watch_.end(offset);
  if (!std::exchange(in_element_, false)) table_ = StringTable::kAbsent;
  if (open_entry_ && offset - *open_entry_ <= json::kMaxLiteral) {
    entries_.push_back({*open_entry_, offset, table_});
    if (table_ == StringTable::kNames) {
      const std::shared_ptr<NameUses>& uses = watch_.name_uses();
      entries_.back().is_script = uses->only_by_scripts(row_);
      if (!uses->complete) undecided_.push_back({entries_.size() - 1, row_, uses});
    }
  }
  open_entry_.reset();
  ++row_;
  decide();
}

void NameRewriter::decide() {
  for (; !undecided_.empty() && undecided_.back().uses->complete; undecided_.pop_back()) {
    const auto& [entry, row, uses] = undecided_.back();
    entries_[entry].is_script = uses->only_by_scripts(row);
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
    entry.is_script = uses.only_by_scripts(undecided.row);
  }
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
  Window window{scanned_ - held_.size(), "", chunk, std::exchange(entries_, {})};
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
    if (entry.table == StringTable::kNames ? demangler_.append(*symbol, name, entry.is_script)
                                           : demangle_location(*symbol, name)) {
      change(entry, name);
      ++count;
    }
  }
  names_ += count;
}

bool NameRewriter::demangle_location(std::string_view entry, std::string& out) const {
  const Location before = parse_location(entry);
  if (!demangler_.append(before.name, out, before.form == Location::Form::kScript)) return false;
  out += entry.substr(before.name.size());
  // A name that came to end in ":12" would turn the frame into JavaScript.
  return parse_location(out).form == before.form;
}

void NameRewriter::rewrite(Source& source, Sink& sink, PipelineOptions options) {
  ReadAhead ahead(source);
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
    for_each_change(window, [&](const Entry& entry, std::string_view name) {
      out += text.substr(done, entry.begin - window.offset - done);
      json::append_quoted(out, name);
      done = entry.end - window.offset;
    });
    return done == 0 ? text : out += text.substr(done);
  };
}

json::Edits NameRewriter::edits(Source& source) {
  json::Edits edits;
  ReadAhead ahead(source);
  const Buffer buffer(1 << 16);
  for (bool last = false; !last;) {
    const std::string_view chunk = ahead.fill(buffer.span());
    last = chunk.size() < buffer.span().size();
    Window window = next_window(chunk, last, ahead);
    for_each_change(window, [&](const Entry& entry, std::string_view name) {
      edits.push_back({entry.begin, entry.end, json::quoted(name)});
    });
  }
  return edits;
}

std::optional<std::string> NameRewriter::omission() const {
  if (saw_embedded_process_) {
    return "its child processes were not rewritten, since they are embedded as strings (Gecko format 4 or "
           "older)";
  }
  if (saw_thread_ && !saw_table_)
    return "it was not rewritten, since it has no string table in any known place";
  if (watch_.missed_scripts())
    return "it has too many functions or strings to tell all scripts' names from Lean's; if it has no Lean, "
           "leave that out of --lang";
  return std::nullopt;
}

}  // namespace profilt
