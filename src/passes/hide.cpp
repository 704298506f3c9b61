#include "passes/hide.h"

#include <algorithm>
#include <utility>

#include "format/tables/references.h"
#include "passes/allocations.h"
#include "passes/runtime.h"

namespace profilt {
namespace {

/// For each stack, itself or else its nearest caller that is not hidden; kNone if there is none.
std::vector<Row> visible_stacks(StackTables& tables, const RowMask& hidden) {
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  std::vector<Row> visible(parents.size());
  for (Row row = 0; row < visible.size(); ++row) {
    visible[row] = !hidden[row] ? row : parents[row] == kNone ? kNone : visible[parents[row]];
  }
  return visible;
}

}  // namespace

void hide_functions(StackTables& tables, const RowMask& hidden) {
  const std::vector<Row> visible =
      visible_stacks(tables, mark_stacks(tables, [&](Row func, bool) { return hidden[func]; }));
  for (Thread& thread : tables.threads) {
    for (Table* events : thread.events()) {
      RowMask kept;
      for (const Row stack : events->indexes(column::kStack))
        kept.push_back(stack == kNone || visible[stack] != kNone);
      keep_with_releases(*events, std::move(kept));
    }
  }
  renumber(TableId::kStacks, {&tables, 1}, visible);
  inherit_categories(tables);
}

RowMask runtime_stacks(StackTables& tables, const std::vector<FunctionText>& functions) {
  std::vector<CodeKind> kinds(functions.size());
  std::transform(functions.begin(), functions.end(), kinds.begin(), code_kind_of);
  return mark_stacks(tables, [&](Row func, bool called_by_runtime) {
    return kinds[func] == CodeKind::kRuntime || (kinds[func] == CodeKind::kHelper && called_by_runtime);
  });
}

void charge_to_callers(StackTables& tables, const RowMask& hidden) {
  std::vector<Row> visible = visible_stacks(tables, hidden);
  for (Row& parent : tables.stacks.edit_indexes(column::kPrefix))
    parent = parent == kNone ? kNone : visible[parent];
  for (Row row = 0; row < visible.size(); ++row) visible[row] = visible[row] == kNone ? row : visible[row];
  renumber(TableId::kStacks, {&tables, 1}, visible);
  inherit_categories(tables);
}

}  // namespace profilt
