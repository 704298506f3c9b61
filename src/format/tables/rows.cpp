#include "format/tables/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "format/slabs/slabs.h"
#include "format/tables/damage.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using json::Kind;
using json::Value;

Row checked_size(std::uint64_t rows) {
  if (rows >= json::kBadIndex)
    throw BadInput("a table would have over 4 billion rows; use a shorter recording");
  return static_cast<Row>(rows);
}

std::uint64_t count_elements(Value array) {
  if (const auto binary = binary_array(array)) return binary->count;
  if (const auto kept = array.indexes()) return kept->count;
  return array.is(Kind::kArray) ? json::Elements(array.open()).count() : 0;
}

}  // namespace

StoredTable::StoredTable(Value table) : object(table) {
  const Value length = object["length"];
  std::uint64_t room = 0;
  for (const Value column : object.children()) {
    const auto binary = binary_array(column);
    if (column.is(Kind::kArray))
      room = std::max(room, binary ? binary->count : (column.end() - column.begin() - 1) / 2);
    if (!length.number()) size = std::max(size, checked_size(count_elements(column)));
  }
  if (!length.number()) return;
  size = json::to_index(length.json());
  if (size >= json::kBadIndex)
    throw DamagedProfile(fmt::format("{}.length is not a number of rows", object.key()));
  if (size > room)
    throw DamagedProfile(fmt::format("{}.length is {}, but its columns are shorter", object.key(), size));
}

bool StoredTable::has(std::string_view key) const { return object[key].is(Kind::kArray); }

void Rows::add(StoredTable table) {
  touched_ = !stored_.empty();
  size_ = kept_ = checked_size(std::uint64_t{kept_} + table.size);
  stored_.push_back(std::move(table));
}

void Rows::list_order() {
  touched_ = true;
  if (!order_.empty()) return;
  order_.resize(size_);
  std::iota(order_.begin(), order_.end(), 0);
}

void Rows::append(Rows other) {
  if (!order_.empty() || !other.order_.empty()) {
    list_order();
    other.list_order();
    for (const Row row : other.order_) order_.push_back(row == kNone ? kNone : kept_ + row);
  }
  touched_ = true;
  size_ = checked_size(std::uint64_t{size_} + other.size_);
  kept_ = checked_size(std::uint64_t{kept_} + other.kept_);
  std::move(other.stored_.begin(), other.stored_.end(), std::back_inserter(stored_));
}

void Rows::keep(const RowMask& mask) {
  touched_ = true;
  size_ = static_cast<Row>(std::count(mask.begin(), mask.end(), true));
  auto keeps = mask.begin();
  if (!order_.empty() && size_ > 0) {
    std::erase_if(order_, [&](const Row& row) { return !keeps[&row - order_.data()]; });
    return;
  }
  order_.clear();
  kept_ = size_;
  if (stored_.size() == 1 && stored_.front().kept.empty() && size_ > 0) {
    stored_.front().kept = mask;
    return;
  }
  // From the end, since joining drops rows of the latest tables again and again.
  keeps = mask.end();
  std::size_t to_drop = mask.size() - size_;
  for (auto table = stored_.rbegin(); table != stored_.rend() && (to_drop > 0 || size_ == 0); ++table) {
    if (size_ == 0) table->kept.clear();
    table->kept.resize(table->size, size_ > 0);
    for (Row row = table->size; size_ > 0 && row-- > 0;) {
      if (!table->kept[row] || *--keeps) continue;
      table->kept[row] = false;
      --to_drop;
    }
  }
}

void Rows::select(const std::vector<Row>& rows) {
  if (rows.empty()) return keep({});
  std::vector<Row> order = rows;
  if (!order_.empty()) {
    for (Row& row : order) row = order_[row];
  }
  order_ = std::move(order);
  size_ = checked_size(order_.size());
  touched_ = true;
}

void Rows::add_row(Row model) {
  list_order();
  order_.push_back(model == kNone ? kNone : order_[model]);
  size_ = checked_size(order_.size());
}

StoredCells::StoredCells(const StoredTable& table, const ColumnSpec* spec, std::string_view key)
    : table_(&table), spec_(spec), key_(key) {
  for (const ColumnSpec& other : columns_of(spec != nullptr ? spec->table : TableId::kUnknown)) {
    if (!table.has(key_) && other.name == spec->name && table.has(other.key())) key_ = other.key();
  }
  if (table.has(key_) && table.size > 0) array_ = table.object[key_];
}

json::Elements* StoredCells::elements() {
  if (!array_.exists()) return nullptr;
  return elements_ ? &*elements_ : &elements_.emplace(array_.open());
}

std::string StoredCells::name() const { return fmt::format("{}.{}", table_->object.key(), key_); }

bool StoredCells::may_end_at(std::size_t row) const {
  if (spec_ == nullptr || spec_->absent == Absent::kNullOrOmitted) return true;
  return row == 0 && !spec_->is_needed();
}

void StoredCells::too_short(std::size_t count) const {
  if (!array_.exists()) throw DamagedProfile(name() + " is missing");
  throw DamagedProfile(
      fmt::format("the column {0} is short: {0}[{1}] is missing, of {2} rows", name(), count, table_->size));
}

std::string_view StoredCells::next() {
  std::string_view cell = elements() != nullptr ? elements_->next() : "";
  if (cell.empty()) {
    if (!may_end_at(row_)) too_short(row_);
    array_ = {};
  } else {
    ++row_;
  }
  return !cell.empty() ? cell : spec_ != nullptr ? spec_->fill : "null";
}

void StoredCells::read_numbers(std::span<double> numbers) {
  if (const auto binary = binary_array(array_); binary && binary->count >= numbers.size())
    return binary->read(numbers);
  for (double& number : numbers) number = json::to_number(next());
}

void StoredCells::read_indexes(std::span<Row> indexes) {
  if (const auto binary = binary_array(array_); binary && binary->count >= indexes.size())
    return binary->read(indexes);
  if (const auto kept = array_.indexes(); kept && kept->count >= indexes.size()) return kept->read(indexes);
  if (elements() != nullptr) row_ = static_cast<Row>(elements_->read_indexes(indexes));
  for (Row& index : indexes.subspan(row_)) index = json::to_index(next());
}

void StoredCells::check_length() {
  const std::uint64_t count = count_elements(array_);
  if (count < table_->size && !may_end_at(count)) too_short(count);
}

Cells::Cells(const Rows& rows, const ColumnSpec* spec, std::string_view key)
    : rows_(rows), spec_(spec), key_(key) {
  Row highest = 0;
  ascending_ = std::all_of(rows.order().begin(), rows.order().end(),
                           [&](Row row) { return row == kNone || std::exchange(highest, row) <= row; });
}

std::string_view Cells::next_kept() {
  while (true) {
    const StoredTable& table = rows_.stored()[table_];
    if (stored_row_ == table.size || (stored_row_ == 0 && !table.has_kept_rows())) {
      stored_.reset();
      stored_row_ = 0;
      ++table_;
      continue;
    }
    if (!stored_) stored_.emplace(table, spec_, key_);
    const std::string_view cell = stored_->next();
    const Row row = stored_row_++;
    if (table.kept.empty() || table.kept[row]) return cell;
  }
}

std::string_view Cells::next() {
  if (rows_.order().empty()) return next_kept();
  const Row wanted = rows_.order()[row_++];
  if (wanted == kNone) return spec_ != nullptr ? spec_->fill : "null";
  for (; taken_ <= wanted; ++taken_) {
    last_ = next_kept();
    if (!ascending_) held_ends_.push_back((held_ += last_).size());
  }
  if (ascending_) return last_;
  return std::string_view(held_).substr(held_ends_[wanted], held_ends_[wanted + 1] - held_ends_[wanted]);
}

}  // namespace profilt
