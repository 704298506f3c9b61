#include "format/tables/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "format/slabs/slab_packer.h"
#include "format/tables/damage.h"
#include "json/compose.h"
#include "json/spelling.h"

namespace profilt {
namespace {

std::vector<Row> flags_of(const StoredTable& table) {
  std::vector<Row> flags(table.size);
  const ColumnSpec needed{TableId::kUnknown, "flags", 0, 0, TableId::kNothing, Absent::kNever};
  StoredCells(table, &needed, needed.name).read_indexes(flags);
  return flags;
}

[[noreturn]] void refuse_row(const StoredTable& table, const ColumnSpec& spec, Row row, Row limit) {
  StoredCells cells(table, &spec, spec.key());
  for (Row skipped = 0; skipped < row; ++skipped) cells.next();
  const std::string place = fmt::format("{}[{}]", cells.name(), row);
  const std::string_view cell = cells.next();
  if (spec.target != spec.table || std::isnan(json::to_number(cell))) refuse_index(place, cell, limit);
  throw DamagedProfile(
      fmt::format("{} is {}, so the parent does not come first: it is cyclic or out of range", place, cell));
}

// The loops that check have no exit, so that they compile to vector code. kNone + 1 is 0.
std::vector<Row> stored_indexes(const StoredTable& table, const ColumnSpec& spec, Row limit) {
  std::vector<Row> indexes(table.size);
  StoredCells(table, &spec, spec.key()).read_indexes(indexes);
  if (spec.absent == Absent::kFlag) {
    const std::vector<Row> flags = flags_of(table);
    for (Row row = 0; row < table.size; ++row) {
      if ((flags[row] & spec.flag) == 0) indexes[row] = kNone;
    }
  }
  const auto check = [&](auto is_bad) {
    Row faults = 0;
    for (Row row = 0, size = table.size; row < size; ++row) faults |= is_bad(row, indexes[row]) ? 1U : 0U;
    for (Row row = 0; faults != 0 && row < table.size; ++row) {
      if (is_bad(row, indexes[row])) refuse_row(table, spec, row, limit);
    }
  };
  if (spec.absent == Absent::kZeroOffset) {
    check([](Row row, Row offset) { return offset > row; });
    for (Row row = 0, size = table.size; row < size; ++row)
      indexes[row] = indexes[row] == 0 ? kNone : row - indexes[row];
  } else if (spec.target == spec.table) {
    check([](Row row, Row parent) { return parent + 1 > row; });
  } else {
    const Row none = spec.absent == Absent::kNever ? 0 : 1;
    check([=](Row, Row index) { return index + none >= limit + none; });
  }
  return indexes;
}

std::vector<double> stored_numbers(const StoredTable& table, const ColumnSpec& spec) {
  const bool flagged = spec.flag != 0;
  const std::vector<Row> flags = flagged ? flags_of(table) : std::vector<Row>();
  std::vector<double> numbers(table.size, 1);
  if (spec.absent != Absent::kOnlyFlag) StoredCells(table, &spec, spec.key()).read_numbers(numbers);
  for (Row row = 0; row < table.size; ++row) {
    const double number = numbers[row];
    const bool absent =
        flagged ? (flags[row] & spec.flag) == 0 : spec.absent == Absent::kMinusOne && number == -1;
    numbers[row] = absent ? json::kNull : number;
  }
  return numbers;
}

template <typename T, typename ReadStored>
std::vector<T> read_column(const Rows& rows, T none, ReadStored read_stored) {
  std::vector<T> values;
  for (const StoredTable& table : rows.stored()) {
    if (!table.has_kept_rows() && rows.stored().size() > 1) continue;
    std::vector<T> part = read_stored(table);
    if (!table.kept.empty()) keep_rows(part, table.kept);
    if (values.empty()) {
      values = std::move(part);
    } else {
      values.insert(values.end(), part.begin(), part.end());
    }
  }
  if (!rows.order().empty()) select_rows(values, rows.order(), none);
  return values;
}

std::string_view spelling_of_none(const ColumnSpec& spec) {
  if (spec.absent == Absent::kMinusOne) return "-1";
  return spec.absent >= Absent::kZero ? "0" : "null";
}

/// Puts the next piece of `indexes` in `piece` as it is stored, but with kNone for none.
std::span<Row> next_piece(const std::vector<Row>& indexes, const ColumnSpec& spec, Row& row,
                          std::span<Row> piece) {
  piece = piece.first(std::min(piece.size(), indexes.size() - row));
  for (Row& index : piece) {
    index = spec.absent == Absent::kZeroOffset && indexes[row] != kNone ? row - indexes[row] : indexes[row];
    ++row;
  }
  return piece;
}

SourcePtr print_indexes(std::shared_ptr<const std::vector<Row>> indexes, const ColumnSpec& spec,
                        SlabPacker* slabs) {
  using Piece = std::array<Row, 2048>;
  const std::string_view none = spelling_of_none(spec);
  if (slabs == nullptr || (none == "null" && spec.absent != Absent::kNever)) {
    return json::generated_array(
        [indexes = std::move(indexes), &spec, none, row = Row{0}](std::string& out) mutable {
          Piece piece;
          json::append_indexes(out, next_piece(*indexes, spec, row, piece), none);
          return row < indexes->size();
        });
  }
  const auto append = [indexes, &spec, none, row = Row{0}](std::string& out) mutable {
    for (Piece room; row < indexes->size() && out.size() < 1 << 16;) {
      const std::span<Row> piece = next_piece(*indexes, spec, row, room);
      if (none == "0") std::ranges::replace(piece, kNone, 0);
      out.append(reinterpret_cast<const char*>(piece.data()), piece.size_bytes());
    }
    return row < indexes->size();
  };
  return string_source(
      slabs->add(kInt32Slab, sizeof(Row) * indexes->size(), [append] { return generate(append); }));
}

}  // namespace

void refuse_index(const std::string& place, std::string_view cell, Row limit) {
  if (std::isnan(json::to_number(cell))) throw DamagedProfile(place + " is null or not a number");
  throw DamagedProfile(
      fmt::format("{} is {}, which is out of range: it must be an index below {}", place, cell, limit));
}

std::vector<Row> read_indexes(const Rows& rows, const ColumnSpec& spec, Row limit) {
  return read_column(rows, kNone,
                     [&](const StoredTable& table) { return stored_indexes(table, spec, limit); });
}

std::vector<double> read_numbers(const Rows& rows, const ColumnSpec& spec) {
  return read_column(rows, json::kNull,
                     [&](const StoredTable& table) { return stored_numbers(table, spec); });
}

SourcePtr print_column(const Table& table, const ColumnSpec* spec, std::string_view key, SlabPacker* slabs) {
  if (table.size() == 0) return string_source("[]");
  const Table::Column* column = spec != nullptr ? table.computed(*spec) : nullptr;
  if (column != nullptr && !column->indexes.empty())
    return print_indexes({std::shared_ptr<void>(), &column->indexes}, *spec, slabs);
  const auto binary =
      slabs != nullptr && table.rows().untouched() ? binary_array(table.object()[key]) : std::nullopt;
  if (column == nullptr && binary && binary->type == kInt32Slab && binary->count == table.size())
    return string_source(
        slabs->add(kInt32Slab, sizeof(Row) * binary->count, [binary] { return binary->bytes(); }));
  if (column == nullptr && spec != nullptr && table.id() == TableId::kStacks) {
    // Every known column of this longest table holds indexes, which go many times faster than cells.
    return print_indexes(
        std::make_shared<std::vector<Row>>(read_indexes(table.rows(), *spec, json::kBadIndex)), *spec, slabs);
  }
  const auto cells = column == nullptr ? std::make_shared<Cells>(table.rows(), spec, key) : nullptr;
  return json::generated_array([&table, spec, column, cells, row = Row{0}](std::string& out) mutable {
    if (cells) {
      out += cells->next();
    } else if (std::isnan(column->numbers[row])) {
      out += spelling_of_none(*spec);
    } else {
      json::append_number(out, column->numbers[row]);
    }
    out += ',';
    return ++row < table.size();
  });
}

}  // namespace profilt
