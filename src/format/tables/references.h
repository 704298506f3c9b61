#pragma once

// Every reference to a table, as the schema lists them. `stack_tables` are all those that share the table.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/tables/stack_tables.h"

namespace profilt {

using StackTablesList = std::span<StackTables>;

/// Every table that the stack tables hold or share, apart from the markers.
std::vector<Table*> tables_of(StackTablesList stack_tables);

std::vector<References> references_to(TableId target, StackTablesList stack_tables);

/// Replaces each reference `row` with `new_row[row]`. Call it before the rows themselves move.
/// Throws BadInput, changing nothing, if an unknown column may refer to one that moves.
void renumber(TableId target, StackTablesList stack_tables, std::span<const Row> new_row);

/// Says which unknown column might keep `target` from being renumbered, if any.
std::optional<std::string> obstacle_to_renumbering(TableId target, StackTablesList stack_tables);

/// Reads and checks every reference, and every known column's length. Throws DamagedProfile.
void check_tables(StackTablesList stack_tables);

}  // namespace profilt
