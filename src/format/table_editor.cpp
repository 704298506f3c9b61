#include "format/table_editor.h"

#include "json/spelling.h"

namespace profilt {
namespace {

std::string print(const json::Values& values, Row from, bool boolean) {
  std::string text;
  text.reserve(8 * (values.size() - from));
  for (std::size_t row = from; row < values.size(); ++row) {
    const double value = values[row];
    if (row > from) text += ',';
    if (boolean && !std::isnan(value)) {
      text += value != 0 ? "true" : "false";
    } else if (value >= 0 && value < 10 && value == static_cast<int>(value)) {
      text += static_cast<char>('0' + static_cast<int>(value));  // Half of a stack table.
    } else {
      json::append_number(text, value);
    }
  }
  return text;
}

}  // namespace

TableEditor::TableEditor(const Table& table)
    : length_{table.node()["length"].begin, table.node()["length"].end},
      old_size_(table.size()),
      size_(old_size_) {
  for (const json::Node& column : table.node().children) {
    if (column.kind != json::Kind::kArray) continue;
    if (column.numbers.values.size() != size_) {
      damaged_profile("the column " + table.node().key + '.' + column.key + " has " +
                      std::to_string(column.numbers.values.size()) + " values for " + std::to_string(size_) +
                      " rows");
    }
    columns_[column.key] = {column.begin, column.end, column.numbers.boolean, column.numbers.values};
  }
}

Row TableEditor::add_row(std::optional<Row> model) {
  for (auto& [name, cells] : columns_) cells.values.push_back(model ? cells.values[*model] : json::kNull);
  return size_++;
}

void TableEditor::replace(std::string_view column, json::Values values) {
  Cells& cells = columns_.find(column)->second;
  cells.values = std::move(values);
  cells.changed = true;
}

void TableEditor::select(const std::vector<Row>& rows) {
  for (auto& [name, cells] : columns_) {
    cells.values = cells.values.select(rows);
    cells.changed = true;
  }
  size_ = static_cast<Row>(rows.size());
}

void TableEditor::set(std::string_view column, Row row, double value) {
  const auto found = columns_.find(column);
  if (found == columns_.end()) return;
  const double cell = found->second.values[row];
  if (cell == value || (std::isnan(cell) && std::isnan(value))) return;
  found->second.values.set(row, value);
  found->second.changed |= row < old_size_;
}

void TableEditor::set_optional(std::string_view column, Row row, std::optional<double> value,
                               std::uint32_t flag) {
  if (!has(column)) return;
  set(column, row, value.value_or(has("flags") ? 0 : json::kNull));
  set_flag(row, flag, value.has_value());
}

void TableEditor::set_flag(Row row, std::uint32_t flag, bool on) {
  const auto found = columns_.find("flags");
  if (found == columns_.end()) return;
  const std::uint32_t flags = whole_or_zero(found->second.values[row]);
  set("flags", row, on ? flags | flag : flags & ~flag);
}

void TableEditor::write(json::Edits& edits) const {
  if (size_ != old_size_ && length_.end != 0)
    edits.push_back({length_.begin, length_.end, std::to_string(size_)});
  for (const auto& [name, cells] : columns_) {
    if (cells.changed) {
      edits.push_back({cells.begin, cells.end, '[' + print(cells.values, 0, cells.boolean) + ']'});
    } else if (size_ > old_size_) {
      edits.push_back(append_to(cells.end, old_size_ == 0, print(cells.values, old_size_, cells.boolean)));
    }
  }
}

json::Edit append_to(std::uint64_t end, bool empty, const std::string& elements) {
  return {end - 1, end, (empty ? "" : ",") + elements + ']'};
}

}  // namespace profilt
