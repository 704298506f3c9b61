#pragma once

#include <map>
#include <string>

#include "format/writer/plan.h"
#include "passes/merge/merged_lists.h"

namespace profilt {

/// Gives out ids of processes or threads, so that no two profiles share one.
class IdRegistry {
 public:
  /// What each of `ids` that is taken becomes: "12" may become "12.2", as samply marks an id that is used
  /// again.
  std::map<std::string, std::string> claim(const std::set<std::string>& ids);

 private:
  std::map<std::string, int> taken_;  // With the last suffix that was tried.
};

/// Moves one profile's times and ids to their place in a merged one, wherever they are mentioned.
struct Relocation {
  double zero = 0;
  std::map<std::string, std::string> pids;
  std::map<std::string, std::string> tids;
  MergedLists::Renamed renamed;
};

void relocate(const Document& document, const Relocation& relocation, Scope& scope, Plan& plan);

}  // namespace profilt
