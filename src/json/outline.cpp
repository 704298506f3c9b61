#include "json/outline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "json/spelling.h"

namespace profilt::json {
namespace {

/// Lengths, names and ids are kept, so that asking for them inflates nothing.
constexpr std::size_t kShortScalar = 128;

}  // namespace

bool Value::is(Kind kind) const { return exists() && outline_->nodes_[index_].kind == kind; }
std::string_view Value::key() const { return *outline_->nodes_[index_].key; }
std::uint64_t Value::begin() const { return outline_->nodes_[index_].begin; }
std::uint64_t Value::end() const { return outline_->nodes_[index_].end; }
const Seekable& Value::text() const { return *outline_->text_; }

std::vector<Value> Value::children() const {
  std::vector<Value> children;
  if (!exists()) return children;
  const auto& nodes = outline_->nodes_;
  const std::size_t after = std::min<std::size_t>(nodes[index_].after, nodes.size());
  for (std::uint32_t at = index_ + 1; at < after; at = nodes[at].after) children.push_back({outline_, at});
  return children;
}

Value Value::operator[](std::string_view key) const {
  Value found;
  if (!is(Kind::kObject)) return found;
  const auto& nodes = outline_->nodes_;
  const std::size_t after = std::min<std::size_t>(nodes[index_].after, nodes.size());
  for (std::uint32_t at = index_ + 1; at < after; at = nodes[at].after) {
    if (*nodes[at].key == key) found = {outline_, at};
  }
  return found;
}

std::string Value::json() const {
  if (!exists()) return "";
  const std::uint32_t scalar = outline_->nodes_[index_].scalar;
  if (scalar != UINT32_MAX) return outline_->scalars_.substr(scalar, end() - begin());
  return outline_->text_ != nullptr ? open()->read_all() : "";
}

std::optional<double> Value::number() const {
  const std::string text = is(Kind::kOther) ? json() : "";
  const double value = text.ends_with('e') ? kNull : to_number(text);  // A boolean is no number here.
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

std::optional<IndexStore::Array> Value::indexes() const {
  return exists() ? outline_->indexes_.find(begin()) : std::nullopt;
}

std::string Value::string() const { return is(Kind::kString) ? string_in(json()) : ""; }

bool Outline::begin(std::string_view pointer, Kind kind, std::uint64_t offset) {
  const Take take = choose_(pointer, kind);
  ignoring_ = take == Take::kNothing;
  if (ignoring_) return false;
  open_.push_back(static_cast<std::uint32_t>(nodes_.size()));
  const std::string key(pointer.substr(pointer.rfind('/') + 1));
  nodes_.push_back({.begin = offset, .key = &*keys_.insert(key).first, .kind = kind});
  if (kind >= Kind::kString) scalar_.emplace();
  if (take == Take::kIndexes) indexes_.begin(offset);
  return take == Take::kChildren;
}

void Outline::text(std::string_view bytes) {
  indexes_.add(bytes);
  if (scalar_ && scalar_->size() <= kShortScalar) *scalar_ += bytes.substr(0, kShortScalar + 1);
}

void Outline::end(std::string_view /*pointer*/, Kind /*kind*/, std::uint64_t offset) {
  if (std::exchange(ignoring_, false)) return;
  Node& node = nodes_[open_.back()];
  open_.pop_back();
  node.end = offset;
  node.after = static_cast<std::uint32_t>(nodes_.size());

  const std::optional<std::string> scalar = std::exchange(scalar_, std::nullopt);
  if (!scalar || scalar->size() > kShortScalar) return;
  node.scalar = static_cast<std::uint32_t>(scalars_.size());
  scalars_ += *scalar;
}

}  // namespace profilt::json
