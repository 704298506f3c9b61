#pragma once

#include "format/tables/references.h"

namespace profilt {

/// Drops the rows that nothing refers to, from `first` down to the strings. Rows keep their order.
void drop_unused_rows(ThreadGroup& group, TableId first = TableId::kStacks);

/// Makes equal rows one, wherever the viewer would not tell them apart: from the strings up to `last`.
void merge_equal_rows(ThreadGroup& group, TableId last = TableId::kStacks);

/// In a group that was joined from profiles with `counts` functions each, makes equal functions of different
/// ones one. Those that a profile keeps apart stay so: its second of a name joins the others' second.
void merge_functions_of_profiles(ThreadGroup& group, const std::vector<Row>& counts);

}  // namespace profilt
