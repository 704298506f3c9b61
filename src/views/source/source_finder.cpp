#include "views/source/source_finder.h"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "format/pointers.h"
#include "text/known_paths.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

/// The default directory may be a whole home, so the search for bare names gives up at some point.
constexpr std::size_t kMaxEntriesSearched = 200'000;

/// A recorded path, in any spelling.
struct Wanted {
  explicit Wanted(std::string recorded) {
    // samply names a file that can be downloaded git:REPOSITORY:PATH:REVISION or cargo:REGISTRY:CRATE:PATH.
    static const RE2 in_repository("^(?:git|hg):([^:]+):(.+):[^:]+$");
    static const RE2 in_crate("^cargo:([^:]+):([^:]+):");
    static const RE2 in_package(std::string(".*/(?:") + kPackages + ")/(.+)");
    std::ranges::replace(recorded, '\\', '/');  // Recorded on Windows.
    RE2::Replace(&recorded, in_repository, R"(/\1/\2)");
    RE2::Replace(&recorded, in_crate, R"(/.cargo/registry/src/\1/\2/)");
    if (recorded.starts_with("file://")) recorded.erase(0, recorded.find("//") + 2);
    path = fs::path(recorded).lexically_normal();
    for (const fs::path& part : path.relative_path()) {
      if (part != "..") parts.push_back(part);
    }
    if (std::string own; RE2::FullMatch(path.native(), in_package, &own))
      parts_of_package = static_cast<std::size_t>(std::ranges::count(own, '/')) + 1;
  }

  fs::path path;
  Parts parts;
  std::size_t parts_of_package = 0;  ///< If it is a dependency's: those from the package's name on.
};

struct Match {
  fs::path file;
  std::size_t shared_parts = 0;
  bool is_as_recorded = false;
  std::size_t root = 0;
  Parts old_root;  ///< Where that source directory was, if the file is the recorded one.
};

std::string without_version(std::string directory) {
  static const RE2 version(R"([-@]v?\d+\.\d.*)");
  RE2::Replace(&directory, version, "");
  return directory;
}

/// Such a file is more likely someone else's than the user's.
bool is_installed(const fs::path& path) {
  static const RE2 installed(R"(^/(?:opt|usr)/|[-@]v?\d+\.\d[^/]*/)");
  return RE2::PartialMatch(path.native(), installed);
}

std::size_t shared_ending(const fs::path& file, const Parts& recorded) {
  const Parts parts(file.begin(), file.end());
  const auto is_same = [](const std::string& a, const std::string& b) {
    return without_version(a) == without_version(b);
  };
  return static_cast<std::size_t>(
      std::mismatch(parts.rbegin(), parts.rend(), recorded.rbegin(), recorded.rend(), is_same).first -
      parts.rbegin());
}

class Finder {
 public:
  explicit Finder(const std::vector<std::string>& directories) {
    for (const std::string& directory : directories) roots_.push_back(fs::canonical(directory));
  }

  Match find(const Wanted& wanted) {
    const Parts& parts = wanted.parts;
    Match best;
    const auto consider = [&](const fs::path& candidate, std::size_t root, std::size_t parts_below) {
      const std::size_t shared = shared_ending(candidate, parts);
      if (shared <= best.shared_parts) return;
      const auto old_end = parts.end() - static_cast<std::ptrdiff_t>(parts_below);
      const bool is_as_recorded =
          wanted.path.is_absolute() ? candidate == wanted.path : old_end == parts.begin();
      if (auto file = allowed(candidate))
        best = {std::move(*file), shared, is_as_recorded, root, {parts.begin(), old_end}};
    };

    for (std::size_t root = 0; root < roots_.size(); ++root) {
      fs::path ending;
      for (std::size_t count = 1; count <= parts.size(); ++count) {
        ending = count == 1 ? fs::path(parts.back()) : parts[parts.size() - count] / ending;
        if (std::error_code missing; fs::exists(roots_[root] / ending, missing))
          consider(roots_[root] / ending, root, count);
      }
    }
    // The recorded path may lead there through links.
    if (auto file = wanted.path.is_absolute() ? allowed(wanted.path) : std::nullopt)
      return {*file, parts.size(), true, *file == best.file ? best.root : roots_.size()};
    // --scrub leaves only the name, too.
    if (best.file.empty() &&
        (parts.size() == 1 || (parts.size() == 2 && parts.front().starts_with("<dir ")))) {
      const std::set<fs::path>& named = files_by_name()[parts.back()];
      if (named.size() == 1 && wanted.path.is_relative()) consider(*named.begin(), roots_.size(), 1);
    }
    return best;
  }

 private:
  using FilesByName = std::map<fs::path, std::set<fs::path>>;

  [[nodiscard]] std::optional<fs::path> allowed(const fs::path& candidate) const {
    std::error_code error;
    fs::path file = fs::canonical(candidate, error);
    const auto holds_file = [&](const fs::path& root) {
      return std::mismatch(root.begin(), root.end(), file.begin(), file.end()).first == root.end();
    };
    if (error || !fs::is_regular_file(file, error) ||
        std::none_of(roots_.begin(), roots_.end(), holds_file)) {
      return std::nullopt;
    }
    return file;
  }

  /// Empty if the search gave up, since no name is then known to be unique.
  [[nodiscard]] FilesByName search() const {
    FilesByName files;
    std::size_t entries = 0;
    for (const fs::path& root : roots_) {
      std::error_code error;
      fs::recursive_directory_iterator next(root, fs::directory_options::skip_permission_denied, error);
      for (; next != fs::recursive_directory_iterator(); next.increment(error)) {
        if (++entries > kMaxEntriesSearched) return {};
        const fs::path name = next->path().filename();
        if (name.native().starts_with('.')) next.disable_recursion_pending();
        files[name].insert(next->path());
      }
    }
    return files;
  }

  FilesByName& files_by_name() {
    if (!files_by_name_) files_by_name_ = search();
    return *files_by_name_;
  }

  std::vector<fs::path> roots_;
  std::optional<FilesByName> files_by_name_;
};

/// Judges the candidates that are not where they were recorded.
class Evidence {
 public:
  Evidence(const std::vector<Wanted>& wanted, const std::vector<Match>& matches,
           const std::vector<std::string>& directories)
      : directories_(directories) {
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const Match& match = matches[i];
      if (match.file.empty() || (match.is_as_recorded && wanted[i].path.is_relative())) continue;
      std::size_t& most = most_in_root_[match.root];
      most = match.is_as_recorded ? SIZE_MAX : std::max(most, ++moved_[{match.root, match.old_root}].found);
    }
    for (auto& [move, files] : moved_) {
      const Parts& old_root = move.second;
      files.recorded = static_cast<std::size_t>(std::ranges::count_if(wanted, [&](const Wanted& each) {
        return each.parts.size() > old_root.size() &&
               std::equal(old_root.begin(), old_root.end(), each.parts.begin());
      }));
    }
  }

  [[nodiscard]] bool confirms(const Wanted& wanted, const Match& match,
                              const FileFunctions& functions) const {
    constexpr std::size_t kBeyondChance = 3;
    const bool is_other_package = match.shared_parts < wanted.parts_of_package;
    if (match.is_as_recorded || (!is_other_package && fits_tree(wanted, match))) return true;
    const Agreement agreement = compare_with_source(functions, match.file);
    const bool is_likely = !has_rival(match) && (match.shared_parts > 1 || is_named(match));
    return agreement.has_most && agreement.telling_names >= (is_other_package ? kBeyondChance
                                                             : is_likely      ? 0
                                                                              : 1);
  }

 private:
  struct Files {
    std::size_t found = 0;
    std::size_t recorded = 0;
  };

  [[nodiscard]] bool is_named(const Match& match) const {
    return match.root < directories_.size() && directories_[match.root] != ".";
  }

  /// A source directory was in one place, so a place that explains more of its files rules out the others.
  [[nodiscard]] bool has_rival(const Match& match) const {
    return moved_.at({match.root, match.old_root}).found < most_in_root_.at(match.root);
  }

  /// Half of what was recorded below the old place must be in the new one, and not just one file whose path
  /// any project could have, unless the user says where to look.
  [[nodiscard]] bool fits_tree(const Wanted& wanted, const Match& match) const {
    const Files& files = moved_.at({match.root, match.old_root});
    if (has_rival(match) || 2 * files.found < files.recorded) return false;
    const bool shares_root = match.shared_parts + match.old_root.size() > wanted.parts.size();
    const auto is_telling = [](const std::string& directory) {
      return !is_one_of(directory, {"src", "source", "lib", "include", "app", "bin", "cmd", "common", "core",
                                    "main", "test", "tests", "util", "utils"});
    };
    return files.found > 1 || (is_named(match) && (shares_root || !is_installed(wanted.path))) ||
           std::any_of(wanted.parts.end() - static_cast<std::ptrdiff_t>(match.shared_parts),
                       wanted.parts.end() - 1, is_telling);
  }

  const std::vector<std::string>& directories_;
  std::map<std::pair<std::size_t, Parts>, Files> moved_;  // By the source directory, and where it was.
  std::map<std::size_t, std::size_t> most_in_root_;
};

}  // namespace

std::map<std::string, std::string> find_sources(const FunctionsByFile& recorded,
                                                const std::vector<std::string>& directories) {
  std::vector<Wanted> wanted;
  for (const auto& [path, functions] : recorded) wanted.emplace_back(path);
  Finder finder(directories);
  std::vector<Match> matches;
  std::map<fs::path, std::size_t> best_fit;
  for (const Wanted& each : wanted) {
    const Match& match = matches.emplace_back(finder.find(each));
    best_fit[match.file] = std::max(best_fit[match.file], match.shared_parts);
  }
  for (Match& match : matches) {
    if (match.shared_parts < best_fit[match.file]) match = {};
  }

  const Evidence evidence(wanted, matches, directories);
  std::map<std::string, std::string> files;
  for (const auto& [path, functions] : recorded) {
    const std::size_t i = files.size();
    const bool is_found = !matches[i].file.empty() && evidence.confirms(wanted[i], matches[i], functions);
    files[path] = is_found ? matches[i].file : "";
  }
  return files;
}

}  // namespace profilt
