#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "format/document.h"
#include "symbols/lean/lean_tree.h"
#include "symbols/symbol.h"

namespace profilt::lean {

struct Place {
  std::string file;  ///< Empty if unknown.
  Range range;
  std::string stale_file;  ///< Instead, where it is declared in a file that does not belong to the binary.
};

struct Placement {
  Place function;  ///< For a specialisation, the generic function's.
  Place site;
  std::string exported;  ///< The declaration, if the function has a C name.
};

/// The trees that have been read, for all profiles of a batch.
struct Trees {
  std::mutex mutex;
  std::map<std::filesystem::path, Tree> by_folder;
};

/// Finds the declarations of one profile's Lean functions, with no Lean process. Nothing is read before a
/// function needs it. Threads may share one.
class Sources {
 public:
  /// Looks for packages and a toolchain at `directories`, above the recorded binaries and above the current
  /// directory. The arguments must outlive this.
  Sources(const Document& document, const std::vector<std::string>& directories, Trees& trees);

  /// Whether there is nowhere to look.
  [[nodiscard]] bool empty() const { return roots_.empty() && unbuilt_.empty(); }

  /// Of a function with this symbol or readable name. It lives as long as this does.
  const Placement& place(std::string_view name);

  /// Says that the profile has a place of its own, so nothing is lost for want of this one.
  void excuse(const Place& place);

  /// For the user: what was not trusted, or could not be read.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct Root {
    Package package;

    bool has_binary = false;
    LinkedObjects linked;
    std::string rebuilt;  // Why its binary is not the recorded one.
    Tree* tree = nullptr;
  };

  using Candidates = std::vector<std::pair<Root*, Tree::Found>>;

  std::optional<Package> package_above(const std::filesystem::path& start, bool is_expected);
  void add_toolchain(const Package& toolchain);
  void add_package(const Package& package, bool is_named);
  Tree& tree_of(Root& root);
  Place place_among(const std::vector<DeclaredName>& names, const std::string* package);
  Place the_only(Candidates& candidates);
  Placement look_up(const std::string& name);

  const Document& document_;
  Trees& trees_;
  std::vector<Library> libraries_;
  std::vector<Root> roots_;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, Placement> known_;
  std::map<std::string, std::set<std::string>> distrusted_;  // Files, by what is wrong with them.
  std::set<std::string> excused_;
  std::map<std::filesystem::path, std::filesystem::path>
      unbuilt_;  // Packages, with where their modules should be.
  bool wants_package_ = false;
};

}  // namespace profilt::lean
