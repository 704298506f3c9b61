#include "format/lean_search.h"

#include <utility>

#include "format/location.h"
#include "json/spelling.h"
#include "stream/bad_input.h"

namespace profilt {

bool LeanSearch::feed(std::string_view bytes) try {
  rest_ = bytes;
  scanner_.feed(bytes);
  take_until(taken_ + rest_.size());
  return !found_;
} catch (const BadInput&) {
  return false;
}

bool LeanSearch::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  if (kind == json::Kind::kOther) return false;
  take_until(offset);
  if (pointer.ends_with('*')) table_ = string_table_at(parent_of(pointer), json::Kind::kArray);
  in_entry_ = kind == json::Kind::kString && pointer.ends_with('*') && table_ != StringTable::kAbsent;
  entry_.clear();
  return string_table_at(pointer, kind) != StringTable::kAbsent || leads_to_string_table(pointer, kind);
}

void LeanSearch::end(std::uint64_t offset) {
  if (!in_entry_) return;
  take_until(offset);
  in_entry_ = false;
  if (entry_.size() <= json::kMaxLiteral)
    found_ |= entry_shows_lean(table_, json::unquote(entry_).value_or(""));
}

void LeanSearch::take_until(std::uint64_t offset) {
  const std::string_view bytes = rest_.substr(0, offset - std::exchange(taken_, offset));
  rest_.remove_prefix(bytes.size());
  if (in_entry_ && entry_.size() <= json::kMaxLiteral) entry_ += bytes;
}

}  // namespace profilt
