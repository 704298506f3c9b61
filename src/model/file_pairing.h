#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"
#include "model/run_set.h"

namespace profilt {

/// Tells which paths are one file, in runs of programs that may have been built in different checkouts. Such
/// paths have the same file name and a function in common, and no run has both. Those that end most alike are
/// paired first.
class FilePairing {
 public:
  struct File {
    std::string path;
    RunSet runs;
  };

  void add(std::size_t run, const Model& model);

  /// Call it once, after the last run.
  void pair(const RunSet& one_side, const RunSet& other_side);

  /// The same object for all paths of one file. Null for a path that no run has.
  [[nodiscard]] const File* find(const std::string& path) const;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  /// Each with the number of functions that its files share.
  [[nodiscard]] std::map<Pair, int> candidates() const;
  [[nodiscard]] std::size_t first_of(std::size_t file) const;

  std::vector<File> files_;
  std::vector<std::size_t> same_as_;
  std::map<std::string, std::size_t> numbers_;
  std::map<std::size_t, std::set<std::size_t>> homes_;  // By the hash of a function's and a file's name.
};

/// The last component of a path of any system.
[[nodiscard]] std::string_view file_name_of(std::string_view path);

}  // namespace profilt
