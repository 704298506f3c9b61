#include "passes/hide.h"

#include <algorithm>
#include <utility>

#include "format/tables/references.h"
#include "passes/allocations.h"
#include "passes/runtime.h"

namespace profilt {
namespace {

/// For each stack, itself or else its nearest caller that is not hidden; kNone if there is none.
std::vector<Row> visible_stacks(Scope& scope, const RowMask& hidden) {
  const std::vector<Row>& parents = scope.stacks.indexes("prefix");
  std::vector<Row> visible(parents.size());
  for (Row row = 0; row < visible.size(); ++row) {
    visible[row] = !hidden[row] ? row : parents[row] == kNone ? kNone : visible[parents[row]];
  }
  return visible;
}

}  // namespace

void hide_functions(Scope& scope, const RowMask& hidden) {
  const std::vector<Row> visible =
      visible_stacks(scope, mark_stacks(scope, [&](Row func, bool) { return hidden[func]; }));
  for (Thread& thread : scope.threads) {
    for (Table* events : thread.events()) {
      RowMask kept;
      for (const Row stack : events->indexes("stack"))
        kept.push_back(stack == kNone || visible[stack] != kNone);
      keep_with_releases(*events, std::move(kept));
    }
  }
  renumber(TableId::kStacks, {&scope, 1}, visible);
  inherit_categories(scope);
}

RowMask runtime_stacks(Scope& scope, const std::vector<FunctionText>& functions) {
  std::vector<Role> roles(functions.size());
  std::transform(functions.begin(), functions.end(), roles.begin(), role_of);
  return mark_stacks(scope, [&](Row func, bool called_by_runtime) {
    return roles[func] == Role::kRuntime || (roles[func] == Role::kHelper && called_by_runtime);
  });
}

void hide_runtime(Scope& scope, const std::vector<FunctionText>& functions) {
  std::vector<Row> visible = visible_stacks(scope, runtime_stacks(scope, functions));
  for (Row& parent : scope.stacks.edit_indexes("prefix")) parent = parent == kNone ? kNone : visible[parent];
  for (Row row = 0; row < visible.size(); ++row) visible[row] = visible[row] == kNone ? row : visible[row];
  renumber(TableId::kStacks, {&scope, 1}, visible);
  inherit_categories(scope);
}

}  // namespace profilt
