#pragma once

// Makes one set of tables out of several. They must be of one version. Equal rows are not merged.

#include "format/tables/stack_tables.h"

namespace profilt {

/// Appends the texts of `other`, and moves its stack tables over.
void join_texts(ThreadGroup& group, ThreadGroup other);

/// Appends the tables of `other`, which shares the same texts, and moves its threads over.
void append_tables(StackTables& tables, StackTables other);

/// Leaves the group with one set of stack tables.
void join_stack_tables(ThreadGroup& group);

}  // namespace profilt
