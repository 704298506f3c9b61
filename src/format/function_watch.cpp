#include "format/function_watch.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "format/pointers.h"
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

}  // namespace

bool FunctionWatch::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  ++depth_;
  if (kind == json::Kind::kOther) return false;
  take_until(offset);
  if (strings_depth_ != 0) {
    reading_ = CellKind::kEntry;
    entry_.clear();
    return false;
  }
  row_ = 0;
  has_cells_ = false;
  if (string_table_at(pointer, kind) == StringTable::kNames) {
    strings_depth_ = depth_;
    if (pointer.starts_with("/threads")) own_uses_ = std::make_shared<NameUses>();
    complete_uses();
  }
  if (pointer == "/threads") threads_depth_ = depth_;
  const std::string_view owner = pointer.starts_with("/shared/") ? "/shared" : "/threads/*";
  if (is_one_of(pointer, {"/shared", "/threads/*"})) {
    owner_depth_ = depth_;
    in_shared_ = pointer == "/shared";
  }
  const std::string_view local = pointer.starts_with(owner) ? pointer.substr(owner.size()) : "";
  if (local == "/funcTable") funcs_depth_ = depth_;
  if (kind == json::Kind::kObject) return is_one_of(local, {"/frameTable", "/funcTable"});
  if (local == "/frameTable/func") reading_ = CellKind::kFrameFuncs;
  if (local == "/funcTable/name") reading_ = CellKind::kNames;
  if (local == "/funcTable/resource") reading_ = CellKind::kResources;
  if (local == "/funcTable/flags") reading_ = CellKind::kFlags;
  if (local == "/funcTable/isJS") reading_ = CellKind::kScripts;
  return false;
}

void FunctionWatch::end(std::uint64_t offset) {
  if (reading_ != CellKind::kNothing) take_until(offset);
  if (reading_ == CellKind::kEntry && entry_.starts_with("\"0x") && addresses_.size() < kMaxAddresses) {
    std::uint32_t address = 0;
    const auto read = std::from_chars(entry_.data() + 3, entry_.data() + entry_.size(), address, 16);
    if (read.ec == std::errc() && *read.ptr == '"') addresses_.emplace_back(row_, address);
  }
  reading_ = CellKind::kNothing;
  if (strings_depth_ != 0) ++row_;
  if (strings_depth_ == depth_) strings_depth_ = 0;
  if (funcs_depth_ == depth_) {
    funcs_depth_ = 0;
    has_funcs_ = true;
    complete_uses();
  }
  if (owner_depth_ == depth_) {
    owner_depth_ = 0;
    end_tables();
    if (std::exchange(own_uses_, nullptr)) end_strings();
  }
  if (threads_depth_ == depth_) {
    threads_depth_ = 0;
    shared_uses_->complete |= threads_have_funcs_;
  }
  if (--depth_ > 0) return;
  shared_uses_->complete = true;
  end_strings();
}

void FunctionWatch::take_until(std::uint64_t offset) {
  const std::string_view bytes = chunk_.substr(0, offset - std::min(offset, taken_));
  chunk_.remove_prefix(bytes.size());
  taken_ += bytes.size();
  if (reading_ == CellKind::kNothing) return;
  if (reading_ == CellKind::kEntry) {
    entry_ += bytes.substr(0, kLongestAddress - entry_.size());
    return;
  }
  if (!has_cells_) {
    const std::size_t first = bytes.find_first_not_of("[ \t\r\n");
    has_cells_ = first != std::string_view::npos && bytes[first] != ']';
    if (!has_cells_) return;
  }
  for (const char c : bytes) {
    if (c == ',' || c == ']') {
      take_number();
    } else if (c >= '0' && c <= '9' && spelled_.empty()) {
      number_ = std::min(10 * number_ + (c - '0'), kMaxStrings);
    } else if (c > ' ' && c != '[' && spelled_.size() < kLongestNumber) {
      if (spelled_.empty() && (c == '.' || c == 'e' || c == 'E')) spelled_ = std::to_string(number_);
      spelled_ += c;
    }
  }
}

void FunctionWatch::take_number() {
  if (!spelled_.empty()) {
    const double value = json::to_number(spelled_);
    number_ = value >= 0 ? static_cast<std::int64_t>(std::min<double>(value, kMaxStrings)) : -1;
    spelled_.clear();
  }
  const std::int64_t number = std::exchange(number_, 0);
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
