#pragma once

// Every reference to a table, as the schema lists them. `scopes` are all those that share the table.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/tables/scope.h"

namespace profilt {

using Scopes = std::span<Scope>;

/// Every table that the scopes hold or share, apart from the markers.
std::vector<Table*> tables_of(Scopes scopes);

std::vector<References> references_to(TableId target, Scopes scopes);

/// Replaces each reference `row` with `new_row[row]`. Call it before the rows themselves move.
/// Throws BadInput, changing nothing, if an unknown column may refer to one that moves.
void renumber(TableId target, Scopes scopes, std::span<const Row> new_row);

/// Says which unknown column might keep `target` from being renumbered, if any.
std::optional<std::string> obstacle_to_renumbering(TableId target, Scopes scopes);

/// Reads and checks every reference, and every known column's length. Throws DamagedProfile.
void check_tables(Scopes scopes);

}  // namespace profilt
