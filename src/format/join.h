#pragma once

// Makes one set of tables out of several. They must be of one version. Equal rows are not merged.

#include "format/tables/scope.h"

namespace profilt {

/// Appends the texts of `other`, and moves its scopes over.
void join_texts(Group& group, Group other);

/// Appends the tables of `other`, which shares the same texts, and moves its threads over.
void join_scopes(Scope& scope, Scope other);

/// Leaves the group with one scope.
void join_all_scopes(Group& group);

}  // namespace profilt
