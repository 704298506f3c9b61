#include "format/tables/string_table.h"

#include <fmt/format.h>
#include <zlib.h>
#include <algorithm>
#include "format/tables/columns.h"
#include "json/compose.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// The text of a string of which only the start was read: cut where no escape or character is split.
std::string shortened(std::string_view literal) {
  std::size_t size = 1;
  while (size + 8 < literal.size()) size += literal[size] != '\\' ? 1U : literal[size + 1] == 'u' ? 6U : 2U;
  while (size > 1 && (literal[size] & 0xc0) == 0x80) --size;
  return json::unquote_lossy(std::string(literal.substr(0, size)) + '"') + "…";
}

std::uint32_t checksum(std::string_view text) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

json::Value array_in(json::Value owner) {
  if (owner["stringArray"].exists()) return owner["stringArray"];
  return owner["stringTable"].is(json::Kind::kArray) ? owner["stringTable"] : owner["stringTable"]["_array"];
}

}  // namespace

void append_kept_symbol(std::string& out, std::size_t row, std::string_view text, std::string_view symbol) {
  json::append_quoted(out += fmt::format("[{},{},", row, checksum(text)), symbol);
  out += ']';
}

Strings::Strings(json::Value owner) {
  if (!array_in(owner).is(json::Kind::kArray)) return;
  array_ = array_in(owner);
  read_texts();
  for (const json::Value member : owner.children()) {
    if (member.key() == kKeptSymbols && member.is(json::Kind::kArray)) read_symbols(member);
  }
}

void Strings::read_symbols(json::Value list) {
  json::Elements elements(list.open());
  std::vector<json::Child> parts;
  for (std::string_view element; !(element = elements.next()).empty();) {
    json::split(element, parts);
    if (parts.size() < 3 || !parts[2].value.starts_with('"')) continue;
    const Row row = json::to_index(parts[0].value);
    if (row < size() && json::to_number(parts[1].value) == checksum(whole(row)))
      entries_[row].symbol = json::unquote_lossy(parts[2].value);
  }
}

void Strings::read_texts() {
  json::Elements elements(array_.open());
  while (elements.find_next()) {
    const std::uint64_t begin = array_.begin() + elements.offset();
    const std::string_view cell = elements.next(json::kMaxLiteral);
    const std::uint64_t end = array_.begin() + elements.offset();
    const bool whole = cell.size() == end - begin;
    if (whole && cell.front() == '"' && cell.find('\\') == std::string_view::npos) {
      entries_.push_back({std::string(cell.substr(1, cell.size() - 2))});
      continue;
    }
    Entry& entry = entries_.emplace_back(Entry{"", &array_.text(), begin, end, false});
    if (cell.front() != '"') continue;
    entry.text = whole ? json::unquote_lossy(cell) : shortened(cell);
    entry.exact = whole && json::unquote(cell).has_value();
  }
  untouched_ = size();
}

const std::string& Strings::operator[](Row row) const {
  static const std::string none;
  return row == kNone ? none : entries_[row].text;
}

std::string Strings::whole(Row row) const {
  const Entry& entry = entries_[row];
  if (entry.exact || entry.text.empty()) return entry.text;
  return json::unquote_lossy(entry.stored->open(entry.begin, entry.end)->read_all());
}

void Strings::set(Row row, std::string text, std::string symbol) {
  entries_[row] = {.text = std::move(text), .symbol = std::move(symbol)};
  untouched_ = kNone;
  if (!added_.empty()) added_ = {};
}

Row Strings::add(const std::string& text, std::string_view symbol) {
  const auto [found, fresh] = symbol.empty() ? added_.try_emplace(text, size())
                                             : added_.try_emplace((text + '\0').append(symbol), size());
  if (fresh) entries_.push_back({.text = text, .symbol = std::string(symbol)});
  return found->second;
}

Row Strings::add_new(std::string text) {
  entries_.push_back({std::move(text)});
  return size() - 1;
}

void Strings::keep(const RowMask& mask) {
  keep_rows(entries_, mask);
  untouched_ = kNone;
  added_ = {};
}

void Strings::append(Strings other) {
  std::move(other.entries_.begin(), other.entries_.end(), std::back_inserter(entries_));
}

bool Strings::has_symbols() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return !entry.symbol.empty(); });
}

SourcePtr Strings::print_symbols() const {
  return json::generated_array([this, row = Row{0}](std::string& out) mutable {
    if (row < size() && !symbol(row).empty()) {
      append_kept_symbol(out, row, whole(row), symbol(row));
      out += ',';
    }
    return ++row < size();
  });
}

SourcePtr Strings::print() const {
  const Row copied = untouched_ == kNone ? 0 : untouched_;
  const auto rest = [this, copied] {
    return json::generated_array([this, row = copied](std::string& out) mutable {
      if (row == size()) return false;
      const Entry& entry = entries_[row];
      entry.stored != nullptr ? void(out += entry.stored->open(entry.begin, entry.end)->read_all())
                              : json::append_quoted(out, entry.text);
      out += ',';
      return ++row < size();
    });
  };
  if (copied == 0) return rest();
  if (copied == size()) return array_.open();
  const auto after_bracket = [rest] {
    SourcePtr source = rest();
    char bracket = 0;
    source->read({&bracket, 1});
    return source;
  };
  return json::sequence({[this] { return array_.text().open(array_.begin(), array_.end() - 1); },
                         json::fixed_text(","), after_bracket});
}

}  // namespace profilt
