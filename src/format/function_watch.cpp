#include "format/function_watch.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "format/location.h"
#include "json/spelling.h"

namespace profilt {
namespace {

constexpr std::int64_t kMaxFuncs = 1 << 21;
constexpr std::int64_t kMaxStrings = 1 << 23;
constexpr std::size_t kMaxAddresses = 1 << 19;
constexpr std::int64_t kIsScript = 1;
constexpr std::int64_t kHasResource = 4;
constexpr std::size_t kLongestNumber = 32;
constexpr std::size_t kLongestAddress = sizeof R"("0xffffffff")";

void mark(RowSet& rows, std::int64_t row, std::int64_t limit) {
  if (row >= 0 && row < limit) rows.add(static_cast<std::size_t>(row));
}

/// The path from the thread or the shared tables that `pointer` lies in, if any.
std::string_view within_owner(std::string_view pointer) {
  const std::string_view owner = pointer.starts_with("/shared/") ? "/shared" : "/threads/*";
  return pointer.starts_with(owner) ? pointer.substr(owner.size()) : "";
}

}  // namespace

bool FunctionWatch::begin(std::string_view pointer, json::Kind kind, std::uint64_t /*offset*/) {
  if (kind == json::Kind::kOther) return false;
  entry_.clear();
  if (table_ != StringTable::kAbsent) {
    if (kind == json::Kind::kString) reading_ = CellKind::kEntry;
    return false;
  }
  row_ = 0;
  table_ = string_table_at(pointer, kind);
  if (table_ == StringTable::kNames) {
    if (pointer.starts_with("/threads")) own_uses_ = std::make_shared<NameUses>();
    complete_uses();
  }
  if (is_one_of(pointer, {"/shared", "/threads/*"})) in_shared_ = pointer == "/shared";
  const std::string_view local = within_owner(pointer);
  if (local == "/frameTable/func") reading_ = CellKind::kFrameFuncs;
  if (local == "/funcTable/name") reading_ = CellKind::kNames;
  if (local == "/funcTable/resource") reading_ = CellKind::kResources;
  if (local == "/funcTable/flags") reading_ = CellKind::kFlags;
  if (local == "/funcTable/isJS") reading_ = CellKind::kScripts;
  if (kind != json::Kind::kArray) reading_ = CellKind::kNothing;
  return table_ != StringTable::kAbsent || leads_to_string_table(pointer, kind) ||
         (kind == json::Kind::kObject && is_one_of(local, {"/frameTable", "/funcTable"}));
}

void FunctionWatch::end(std::string_view pointer, json::Kind kind, std::uint64_t /*offset*/) {
  if (std::exchange(reading_, CellKind::kNothing) == CellKind::kEntry) end_entry();
  if (table_ != StringTable::kAbsent) {
    ++row_;
    if (!pointer.ends_with('*')) table_ = StringTable::kAbsent;
    return;
  }
  if (kind == json::Kind::kOther) return;
  if (within_owner(pointer) == "/funcTable") {
    has_funcs_ = true;
    complete_uses();
  }
  if (is_one_of(pointer, {"/shared", "/threads/*"})) {
    end_tables();
    if (std::exchange(own_uses_, nullptr)) end_strings();
  }
  shared_uses_->complete |= pointer.empty() || (pointer == "/threads" && threads_have_funcs_);
  if (pointer.empty()) end_strings();
}

void FunctionWatch::end_entry() {
  if (!saw_lean_ && entry_.size() <= json::kMaxLiteral)
    saw_lean_ = entry_shows_lean(table_, json::unquote(entry_).value_or(""));
  if (table_ != StringTable::kNames || !entry_.starts_with("\"0x") || addresses_.size() == kMaxAddresses)
    return;
  std::uint32_t address = 0;
  const char* const end = entry_.data() + std::min(entry_.size(), kLongestAddress);
  const auto read = std::from_chars(entry_.data() + 3, end, address, 16);
  if (read.ec == std::errc() && read.ptr != end && *read.ptr == '"') addresses_.emplace_back(row_, address);
}

void FunctionWatch::text(std::string_view bytes) {
  if (reading_ == CellKind::kNothing) return;
  if (reading_ == CellKind::kEntry) {
    entry_ += bytes.substr(0, (saw_lean_ ? kLongestAddress : json::kMaxLiteral + 1) - entry_.size());
    return;
  }
  for (const char c : bytes) {
    if ((c == ',' || c == ']') && !entry_.empty()) take_cell();
    if (c > ',' && c != '[' && c != ']' && entry_.size() < kLongestNumber) entry_ += c;
  }
}

void FunctionWatch::take_cell() {
  const double value = json::to_number(entry_);
  const auto number = static_cast<std::int64_t>(value >= 0 ? std::min<double>(value, kMaxStrings) : -1);
  entry_.clear();
  if (reading_ == CellKind::kFrameFuncs) mark(used_funcs_, number, kMaxFuncs);
  if (reading_ == CellKind::kNames && names_.size() < kMaxFuncs)
    names_.push_back(static_cast<std::uint32_t>(number));
  if (reading_ == CellKind::kFlags ? (number & kHasResource) == 0
                                   : reading_ == CellKind::kResources && number < 0)
    mark(funcs_without_library_, row_, kMaxFuncs);
  if (reading_ == CellKind::kFlags ? number > 0 && (number & kIsScript) != 0
                                   : reading_ == CellKind::kScripts && number == 1) {
    mark(script_funcs_, row_, kMaxFuncs);
    missed_scripts_ |= row_ >= kMaxFuncs;
  }
  ++row_;
}

void FunctionWatch::note_uses(NameUses& uses) const {
  for (std::size_t func = 0; !uses.complete && func < names_.size(); ++func)
    mark(script_funcs_.has(func) ? uses.by_scripts : uses.by_others, names_[func], kMaxStrings);
}

// A thread's own strings serve no other functions, and nor do shared strings that have functions beside them.
void FunctionWatch::complete_uses() {
  NameUses* const uses = in_shared_ ? shared_uses_.get() : own_uses_.get();
  if (uses == nullptr || !has_funcs_) return;
  if (!script_funcs_.empty()) note_uses(*uses);
  uses->complete = true;
}

void FunctionWatch::end_tables() {
  if (own_uses_) {
    own_uses_->complete = true;
  } else if (!in_shared_) {
    note_uses(*shared_uses_);
    threads_have_funcs_ |= has_funcs_;
  }
  for (std::size_t func = 0; func < names_.size(); ++func) {
    if (used_funcs_.has(func) && !funcs_without_library_.has(func))
      mark(used_names_, names_[func], kMaxStrings);
    missed_scripts_ |= names_[func] == kMaxStrings && script_funcs_.has(func);
  }
  has_funcs_ = false;
  names_.clear();
  used_funcs_.clear();
  funcs_without_library_.clear();
  script_funcs_.clear();
}

void FunctionWatch::end_strings() {
  const auto known = static_cast<std::ptrdiff_t>(found_.size());
  for (const auto& [row, address] : addresses_) {
    if (!used_names_.has(row) || found_.size() == kMaxAddresses) continue;
    if (!std::binary_search(found_.begin(), found_.begin() + known, address)) found_.push_back(address);
  }
  if (found_.begin() + known != found_.end()) {
    std::sort(found_.begin() + known, found_.end());
    found_.erase(std::unique(found_.begin() + known, found_.end()), found_.end());
    std::inplace_merge(found_.begin(), found_.begin() + known, found_.end());
  }
  addresses_.clear();
  used_names_.clear();
}

}  // namespace profilt
