#include "format/table.h"

#include <algorithm>

#include "json/spelling.h"

namespace profilt {

void damaged_profile(const std::string& cause) {
  throw DamagedProfile("damaged profile: " + cause + "; record or save it again");
}

void Column::out_of_range(Row row, std::size_t limit) const {
  if (!exists()) damaged_profile(name_ + " is missing");
  if (std::isnan((*this)[row]))
    damaged_profile(name_ + "[" + std::to_string(row) + "] is null or not a number");
  std::string value;
  json::append_number(value, (*this)[row]);
  damaged_profile(name_ + "[" + std::to_string(row) + "] is " + value +
                  ", which is out of range: it must be an index below " + std::to_string(limit));
}

Table::Table(const json::Node& owner, std::string_view name) : name_(name), node_(&owner[name]) {
  std::size_t longest = 0;
  for (const json::Node& column : node_->children) longest = std::max(longest, column.numbers.values.size());
  const json::Numbers& rows = (*node_)["data"].numbers;
  if (!(*node_)["schema"].exists()) {
    const double length = (*node_)["length"].number().value_or(static_cast<double>(longest));
    if (length < 0 || length >= UINT32_MAX || length != std::trunc(length)) {
      damaged_profile(name_ + ".length is not a number of rows");
    }
    size_ = static_cast<Row>(length);
    if (size_ > longest)
      damaged_profile(name_ + ".length is " + std::to_string(size_) + ", but its columns are shorter");
  } else if (rows.values.size() == (rows.row_ends.empty() ? 0 : rows.row_ends.back())) {
    size_ = static_cast<Row>(rows.row_ends.size());
  } else {
    damaged_profile(name_ + ".data is not a list of rows");
  }
}

Column Table::column(std::string_view name) const {
  Column result = sparse_column(name);
  if (result.exists() && !result.position_ && result.numbers_->values.size() < size_) {
    damaged_profile("the column " + result.name_ + " is short: it has " +
                    std::to_string(result.numbers_->values.size()) + " of " + std::to_string(size_) +
                    " values");
  }
  return result;
}

Column Table::sparse_column(std::string_view name) const {
  Column result;
  result.name_ = name_ + '.' + std::string(name);
  if (const auto position = (*node_)["schema"][name].number();
      position && *position >= 0 && *position < UINT32_MAX) {
    result.numbers_ = &(*node_)["data"].numbers;
    result.position_ = static_cast<std::size_t>(*position);
  } else if ((*node_)[name].kind == json::Kind::kArray) {
    result.numbers_ = &(*node_)[name].numbers;
  }
  return result;
}

}  // namespace profilt
