#pragma once

#include <map>
#include <string>

#include "format/merge/merged_lists.h"
#include "format/writer/plan.h"

namespace profilt {

/// Gives out ids of processes or threads, so that no two profiles share one.
class IdRegistry {
 public:
  /// What each of `ids` that is taken becomes. A number stays one: 12 becomes 10000012, then 20000012.
  std::map<std::string, std::string> claim(const std::set<std::string>& ids);

 private:
  std::map<std::string, int> taken_;  // With how many others were made of it.
};

/// Moves one profile's times and ids to their place in a merged one, wherever they are mentioned.
struct Relocation {
  double zero = 0;
  std::map<std::string, std::string> pids;
  std::map<std::string, std::string> tids;
  MergedLists::Renamed renamed;
};

void relocate(const Document& document, const Relocation& relocation, StackTables& tables, Plan& plan);

}  // namespace profilt
