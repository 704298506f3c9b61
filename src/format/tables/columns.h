#pragma once

// From the spelling of a column to its values, and back.

#include <type_traits>
#include <vector>

#include "format/tables/table.h"

namespace profilt {

class SlabPacker;

/// Throws DamagedProfile: `place`, such as "frameTable.func[3]", holds `cell`, which is no index below
/// `limit`.
[[noreturn]] void refuse_index(const std::string& place, std::string_view cell, Row limit);

/// Each is below `limit`, or kNone. Throws DamagedProfile.
std::vector<Row> read_indexes(const Rows& rows, const ColumnSpec& spec, Row limit);

std::vector<double> read_numbers(const Rows& rows, const ColumnSpec& spec);

/// The column as a JSON array. The table must outlive the source, and its flags be settled.
/// With `slabs`, indexes go there as 32-bit integers if they can, and the JSON only stands for them. The
/// table must then outlive the packed file too.
SourcePtr print_column(const Table& table, const ColumnSpec* spec, std::string_view key,
                       SlabPacker* slabs = nullptr);

/// The elements of `values` for which `mask` is true, or that `rows` names.
template <typename T>
void keep_rows(std::vector<T>& values, const RowMask& mask) {
  if (values.empty()) return;
  auto keeps = mask.begin();
  std::size_t kept = 0;
  for (T& value : values) {
    if constexpr (std::is_arithmetic_v<T>) {  // Without a branch, which would often be mispredicted.
      values[kept] = value;
      kept += *keeps++ ? 1U : 0U;
    } else if (*keeps++) {
      std::swap(values[kept++], value);
    }
  }
  values.resize(kept);
}

template <typename T>
void select_rows(std::vector<T>& values, const std::vector<Row>& rows, const T& none) {
  std::vector<T> selected;
  selected.reserve(rows.size());
  for (const Row row : rows) selected.push_back(row == kNone ? none : values[row]);
  values = std::move(selected);
}

}  // namespace profilt
