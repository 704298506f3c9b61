#include "format/name_rewriter.h"

#include <utility>

#include "format/location.h"
#include "json/spelling.h"

namespace profilt {
namespace {

constexpr std::uint64_t kMaxLiteral = json::kMaxString + 2;

}  // namespace

bool NameRewriter::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  const bool watched = watch_.begin(pointer, kind, offset);
  if (table_ != StringTable::kAbsent) {
    in_element_ = true;
    if (kind == json::Kind::kString) open_entry_ = offset;
    return false;
  }
  table_ = string_table_at(pointer, kind);
  saw_table_ |= table_ != StringTable::kAbsent;
  saw_thread_ |= pointer == "/threads/*";
  saw_embedded_process_ |= is_embedded_process(pointer, kind);
  return watched || table_ != StringTable::kAbsent || leads_to_string_table(pointer, kind);
}

void NameRewriter::end(std::uint64_t offset) {
  watch_.end(offset);
  if (!std::exchange(in_element_, false)) table_ = StringTable::kAbsent;
  if (open_entry_ && offset - *open_entry_ <= kMaxLiteral) entries_.push_back({*open_entry_, offset, table_});
  open_entry_.reset();
}

NameRewriter::Window NameRewriter::next_window(std::string_view chunk, bool last) {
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

  const std::size_t hold = open_entry_ && scanned_ - *open_entry_ < kMaxLiteral ? scanned_ - *open_entry_ : 0;
  if (hold > chunk.size()) {
    held_ += std::exchange(window.fresh, {});
  } else {
    window.held = std::exchange(held_, std::string(chunk.substr(chunk.size() - hold)));
    window.fresh.remove_suffix(hold);
  }
  return window;
}

template <typename Change>
void NameRewriter::for_each_change(const Window& window, std::string_view text, Change change) {
  std::uint64_t count = 0;
  std::string name;
  for (const Entry& entry : window.entries) {
    const auto symbol = json::unquote(text.substr(entry.begin - window.offset, entry.end - entry.begin));
    if (!symbol) continue;
    if (!saw_addresses_ && is_address(*symbol)) saw_addresses_ = true;
    name.clear();
    if (entry.table == StringTable::kNames ? demangler_.append(*symbol, name)
                                           : demangle_location(*symbol, name)) {
      change(entry, name);
      ++count;
    }
  }
  names_ += count;
}

bool NameRewriter::demangle_location(std::string_view entry, std::string& out) const {
  const Location before = parse_location(entry);
  if (before.form == Location::Form::kScript || !demangler_.append(before.name, out)) return false;
  out += entry.substr(before.name.size());
  // A name that came to end in ":12" would turn the frame into JavaScript.
  return parse_location(out).form == before.form;
}

ChunkTask NameRewriter::filter(std::string_view chunk, bool last) {
  return [this, window = next_window(chunk, last)](std::string& out) mutable -> std::string_view {
    const std::string_view text = window.text();
    std::size_t done = 0;
    out.clear();
    for_each_change(window, text, [&](const Entry& entry, std::string_view name) {
      out += text.substr(done, entry.begin - window.offset - done);
      json::append_quoted(out, name);
      done = entry.end - window.offset;
    });
    return done == 0 ? text : out += text.substr(done);
  };
}

json::Edits NameRewriter::edits(Source& source) {
  json::Edits edits;
  const Buffer buffer(1 << 16);
  for (bool last = false; !last;) {
    const std::string_view chunk = source.fill(buffer.span());
    last = chunk.size() < buffer.span().size();
    Window window = next_window(chunk, last);
    for_each_change(window, window.text(), [&](const Entry& entry, std::string_view name) {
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
  return std::nullopt;
}

}  // namespace profilt
