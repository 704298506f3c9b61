#include "format/join.h"

#include <numeric>

#include "format/tables/references.h"

namespace profilt {
namespace {

using enum TableId;

void shift(TableId target, Scopes scopes, Row count, Row offset) {
  if (offset == 0 || count == 0) return;
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), offset);
  renumber(target, scopes, rows);
}

template <typename T>
void move_over(std::vector<T>& from, std::vector<T>& to) {
  std::move(from.begin(), from.end(), std::back_inserter(to));
}

}  // namespace

void join_texts(Group& group, Group other) {
  Texts& texts = *group.texts;
  Texts& more = *other.texts;
  shift(kStrings, other.scopes, more.strings.size(), texts.strings.size());
  shift(kSources, other.scopes, more.sources.size(), texts.sources.size());
  shift(kSourceLocations, other.scopes, more.source_locations.size(), texts.source_locations.size());
  texts.strings.append(std::move(more.strings));
  texts.sources.append(std::move(more.sources));
  texts.source_locations.append(std::move(more.source_locations));
  for (Scope& scope : other.scopes) scope.texts = &texts;
  move_over(other.scopes, group.scopes);
}

void join_scopes(Scope& scope, Scope other) {
  constexpr std::array kOwn{kStacks, kFrames, kFuncs, kNatives, kResources};
  for (const TableId id : kOwn) shift(id, {&other, 1}, other.table(id).size(), scope.table(id).size());
  for (const TableId id : kOwn) scope.table(id).append(std::move(other.table(id)));
  move_over(other.threads, scope.threads);
}

void join_all_scopes(Group& group) {
  if (group.scopes.empty()) group.scopes.push_back(empty_scope(*group.texts, group.version));
  for (Scope& other : Scopes(group.scopes).subspan(1)) join_scopes(group.scopes.front(), std::move(other));
  group.scopes.erase(group.scopes.begin() + 1, group.scopes.end());
}

}  // namespace profilt
