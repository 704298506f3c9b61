#include "format/address_watch.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "format/pointers.h"

namespace profilt {
namespace {

constexpr std::int64_t kMaxRows = 1 << 20;
constexpr std::int64_t kHasResource = 4;
constexpr std::size_t kLongestAddress = sizeof R"("0xffffffff")";

void mark(std::vector<bool>& marks, std::int64_t row) {
  if (row < 0 || row >= kMaxRows) return;
  const auto at = static_cast<std::size_t>(row);
  if (at >= marks.size()) marks.resize(2 * at + 1);
  marks[at] = true;
}

bool is_marked(const std::vector<bool>& marks, std::size_t row) { return row < marks.size() && marks[row]; }

}  // namespace

bool AddressWatch::begin(std::string_view pointer, json::Kind kind, std::uint64_t offset) {
  ++depth_;
  if (kind == json::Kind::kOther) return false;
  take_until(offset);
  if (strings_depth_ != 0) {
    reading_ = Reading::kEntry;
    entry_.clear();
    return false;
  }
  row_ = 0;
  if (string_table_at(pointer, kind) == StringTable::kNames) {
    strings_depth_ = depth_;
    has_own_strings_ = pointer.starts_with("/threads");
  }
  const std::string_view owner = pointer.starts_with("/shared/") ? "/shared" : "/threads/*";
  if (is_one_of(pointer, {"/shared", "/threads/*"})) owner_depth_ = depth_;
  const std::string_view local = pointer.starts_with(owner) ? pointer.substr(owner.size()) : "";
  if (kind == json::Kind::kObject) return is_one_of(local, {"/frameTable", "/funcTable"});
  if (local == "/frameTable/func") reading_ = Reading::kFrameFuncs;
  if (local == "/funcTable/name") reading_ = Reading::kNames;
  if (local == "/funcTable/resource") reading_ = Reading::kResources;
  if (local == "/funcTable/flags") reading_ = Reading::kFlags;
  return false;
}

void AddressWatch::end(std::uint64_t offset) {
  if (reading_ != Reading::kNothing) take_until(offset);
  if (reading_ == Reading::kEntry && entry_.starts_with("\"0x") && addresses_.size() < kMaxRows / 2) {
    std::uint32_t address = 0;
    const auto read = std::from_chars(entry_.data() + 3, entry_.data() + entry_.size(), address, 16);
    if (read.ec == std::errc() && *read.ptr == '"') addresses_.emplace_back(row_, address);
  }
  reading_ = Reading::kNothing;
  if (strings_depth_ != 0) ++row_;
  if (strings_depth_ == depth_) strings_depth_ = 0;
  if (owner_depth_ == depth_) {
    owner_depth_ = 0;
    end_tables();
    if (std::exchange(has_own_strings_, false)) end_strings();
  }
  if (--depth_ == 0) end_strings();
}

void AddressWatch::take_until(std::uint64_t offset) {
  const std::string_view bytes = chunk_.substr(0, offset - std::min(offset, taken_));
  chunk_.remove_prefix(bytes.size());
  taken_ += bytes.size();
  if (reading_ == Reading::kNothing) return;
  if (reading_ == Reading::kEntry) {
    entry_ += bytes.substr(0, kLongestAddress - entry_.size());
    return;
  }
  for (const char c : bytes) {
    if (c >= '0' && c <= '9' && number_ >= 0) number_ = std::min(10 * number_ + (c - '0'), kMaxRows);
    if (c == '-' || c == 'n') number_ = -1;
    if (c == ',' || c == ']') take_number();
  }
}

void AddressWatch::take_number() {
  const std::int64_t number = std::exchange(number_, 0);
  if (reading_ == Reading::kFrameFuncs) mark(used_funcs_, number);
  if (reading_ == Reading::kNames && names_.size() < kMaxRows)
    names_.push_back(static_cast<std::uint32_t>(number));
  if (reading_ == Reading::kFlags ? (number & kHasResource) == 0
                                  : reading_ == Reading::kResources && number < 0) {
    mark(funcs_without_library_, row_);
  }
  ++row_;
}

void AddressWatch::end_tables() {
  for (std::size_t func = 0; func < names_.size(); ++func) {
    if (is_marked(used_funcs_, func) && !is_marked(funcs_without_library_, func))
      mark(used_names_, names_[func]);
  }
  names_.clear();
  used_funcs_.clear();
  funcs_without_library_.clear();
}

void AddressWatch::end_strings() {
  const auto known = static_cast<std::ptrdiff_t>(found_.size());
  for (const auto& [row, address] : addresses_) {
    if (!is_marked(used_names_, row) || found_.size() == kMaxRows / 2) continue;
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
