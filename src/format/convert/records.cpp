#include "format/convert/records.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "format/pointers.h"
#include "format/tables/columns.h"
#include "format/tables/damage.h"
#include "format/tables/events.h"
#include "json/spelling.h"

namespace profilt {

Cell::Cell(double number) : json(json::number_text(number)) {}
Cell::Cell(Row row) : json(row == kNone ? "null" : std::to_string(row)) {}

Members::Members(std::string_view json) {
  if (!json.starts_with('{')) return;
  thread_local std::vector<json::Child> children;
  json::split(json, children);
  members_.reserve(children.size());
  for (const auto& [key, value] : children) members_.emplace_back(json::unquote_lossy(key), value);
}

std::string_view Members::operator[](std::string_view key) const {
  const auto found = std::find_if(members_.rbegin(), members_.rend(),
                                  [&](const auto& member) { return member.first == key; });
  return found != members_.rend() ? found->second : std::string_view();
}

double Members::number(std::string_view key) const { return json::to_number((*this)[key]); }

std::string Members::text(std::string_view key) const { return json::string_in((*this)[key]); }

void Members::set(std::string_view key, const Cell& value) {
  if (!has(key)) members_.emplace_back(key, "");
  for (auto& [name, json] : members_) {
    if (name == key) json = value.json;
  }
}

void Members::set_if_missing(std::string_view key, Cell value) {
  if (!has(key)) members_.emplace_back(key, std::move(value.json));
}

void Members::erase(std::initializer_list<std::string_view> keys) {
  std::erase_if(members_, [&](const auto& member) { return is_one_of(member.first, keys); });
}

void Members::rename(std::string_view from, std::string_view to) {
  if (has(from)) set(to, (*this)[from]);
  erase({from});
}

void Members::shift(std::initializer_list<std::string_view> keys, double ms) {
  for (const std::string_view key : keys) {
    if (ms != 0 && !std::isnan(number(key))) set(key, shifted(number(key), ms));
  }
}

std::string Members::json() const {
  std::string text = "{";
  for (const auto& [key, value] : members_) {
    if (text.size() > 1) text += ',';
    json::append_quoted(text, key);
    (text += ':') += value;
  }
  return text += '}';
}

std::vector<std::string> elements_of(std::string_view json) {
  std::vector<std::string> elements;
  for (const json::Child& child : json::split(json.starts_with('[') ? json : ""))
    elements.emplace_back(child.value);
  return elements;
}

std::string array_text(const std::vector<std::string>& elements) {
  return fmt::format("[{}]", fmt::join(elements, ","));
}

double shifted(double time, double ms) { return ms == 0 ? time : rounded_time(time + ms); }

RowReader::RowReader(json::Value table, LeftOut& left_out)
    : name_(table.exists() ? table.key() : ""), left_out_(left_out) {
  const bool by_rows = table["schema"].exists();
  const json::Value owner = by_rows ? table["schema"] : table;
  for (const json::Value column : owner.children()) {
    if (owner[column.key()] != column) continue;
    if (by_rows) {
      columns_.push_back({std::string(column.key()), json::to_index(column.json())});
    } else if (column.is(json::Kind::kArray)) {
      columns_.push_back({std::string(column.key()), 0, json::Elements(column.open())});
    }
  }
  if (!by_rows) length_ = table["length"].number();
  if (by_rows && table["data"].is(json::Kind::kArray)) rows_.emplace(table["data"].open());
}

bool RowReader::next_stored_row() {
  const std::string_view row = rows_->next();
  if (row.empty()) return false;
  if (row.front() != '[') throw DamagedProfile(name_ + ".data is not a list of rows");
  json::split(row, cells_);
  for (Column& column : columns_)
    column.cell = column.position < cells_.size() ? cells_[column.position].value : "";
  return true;
}

bool RowReader::next_of_each_column() {
  if (length_ && static_cast<double>(count_) >= *length_) return false;
  for (Column& column : columns_) {
    column.cell = column.cells ? column.cells->next() : "";
    if (column.cell.empty()) column.cells.reset();
  }
  const bool any = std::ranges::any_of(columns_, [](const Column& column) { return !column.cell.empty(); });
  if (!any && length_)
    throw DamagedProfile(fmt::format("{}.length is {}, but its columns are shorter", name_, *length_));
  // Old writers ended a column at its last value, but null in these would change what is counted.
  for (const Column& column : columns_) {
    if (any && column.cell.empty() && is_one_of(column.key, {"stack", "prefix"}))
      throw DamagedProfile(fmt::format("the column {}.{} is short", name_, column.key));
  }
  return any;
}

bool RowReader::next() {
  const bool found = rows_ ? next_stored_row() : next_of_each_column();
  for (Column& column : columns_) {
    if (column.cell.empty()) column.cell = "null";
    column.has_values |= found && column.cell != "null";
    if (!found && column.has_values && !column.was_asked_for) left_out_.insert(name_ + '.' + column.key);
  }
  ++count_;
  return found;
}

std::vector<std::string> RowReader::keys() const {
  std::vector<std::string> keys;
  keys.reserve(columns_.size());
  for (const Column& column : columns_) keys.push_back(column.key);
  return keys;
}

bool RowReader::has(std::string_view key) const {
  return std::ranges::any_of(columns_, [&](const Column& column) { return column.key == key; });
}

std::string_view RowReader::operator[](std::string_view key) {
  for (Column& column : columns_) {
    if (column.key != key) continue;
    column.was_asked_for = true;
    return column.cell;
  }
  return "null";
}

double RowReader::number(std::string_view key) { return json::to_number((*this)[key]); }

Row RowReader::index(std::string_view key, std::size_t limit) {
  const std::string_view cell = (*this)[key];
  const Row row = json::to_index(cell);
  if (row >= limit)
    refuse_index(fmt::format("{}.{}[{}]", name_, key, count_ - 1), cell, static_cast<Row>(limit));
  return row;
}

Row RowReader::optional_index(std::string_view key, std::size_t limit) {
  const Row row = json::to_index((*this)[key]);
  return row == kNone || row < limit ? row : index(key, limit);
}

ColumnWriter::ColumnWriter(const std::vector<std::string>& keys) {
  for (const std::string& key : keys) columns_.push_back({key});
}

void ColumnWriter::add_row(std::span<const Cell> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (size_ > 0) columns_[i].cells += ',';
    columns_[i].cells += cells[i].json;
    columns_[i].has_values |= cells[i].json != "null";
  }
  ++size_;
}

void ColumnWriter::drop_if_null(std::initializer_list<std::string_view> keys) {
  std::erase_if(columns_,
                [&](const Column& column) { return !column.has_values && is_one_of(column.key, keys); });
}

json::LazyText ColumnWriter::print() && {
  for (const Column& column : columns_) others_.erase({column.key});
  others_.set("length", size_);
  std::string head = others_.json();
  head.pop_back();
  std::vector<json::LazyText> parts{json::fixed_text(head)};
  for (Column& column : columns_) {
    parts.push_back(json::fixed_text(',' + json::quoted(column.key) + ":["));
    parts.emplace_back([cells = std::make_shared<std::string>(std::move(column.cells))] {
      return string_source(std::move(*cells));
    });
    parts.push_back(json::fixed_text("]"));
  }
  parts.push_back(json::fixed_text("}"));
  return [parts = std::move(parts)] { return json::sequence(parts); };
}

ColumnWriter copy_rows(RowReader& rows, const std::vector<std::string>& keys,
                       const std::function<Cell(std::string_view key)>& cell_of) {
  ColumnWriter table(keys);
  for (std::vector<Cell> cells; rows.next(); cells.clear()) {
    for (const std::string& key : keys) cells.push_back(cell_of(key));
    table.add_row(cells);
  }
  return table;
}

}  // namespace profilt
