#include "views/html/source_finder.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// The default directory may be a whole home, so the search for bare names gives up at some point.
constexpr std::size_t kMaxEntriesSearched = 200'000;

struct Match {
  fs::path file;
  std::ptrdiff_t shared_components = 0;
};

std::ptrdiff_t shared_ending(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> left(a.begin(), a.end());
  const std::vector<fs::path> right(b.begin(), b.end());
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin();
}

struct Wanted {
  fs::path path;
  std::ptrdiff_t too_few_components = 0;  ///< A file that shares only so many is another one.
};

/// samply names a file that can be downloaded git:REPOSITORY:PATH:REVISION or cargo:REGISTRY:CRATE:PATH.
Wanted without_scheme(const std::string& recorded) {
  const std::size_t first = recorded.find(':') + 1;
  const std::size_t second = recorded.find(':', first) + 1;
  const std::size_t last = recorded.rfind(':') + 1;
  if (second == 0 || second == last) return {recorded};
  const std::string middle = recorded.substr(second, last - second - 1);
  if (recorded.starts_with("git:")) return {middle};
  if (!recorded.starts_with("cargo:")) return {recorded};
  const fs::path file = recorded.substr(last);  // Every crate has a src/lib.rs.
  return {fs::path(".cargo/registry/src") / recorded.substr(first, second - first - 1) / middle / file,
          std::distance(file.begin(), file.end())};
}

class Finder {
 public:
  explicit Finder(const std::vector<std::string>& directories) {
    for (const std::string& directory : directories) roots_.push_back(fs::canonical(directory));
  }

  Match find(std::string recorded) {
    std::replace(recorded.begin(), recorded.end(), '\\', '/');  // Recorded on Windows.
    const Wanted wanted = without_scheme(recorded);
    const fs::path& path = wanted.path;
    Match best{{}, wanted.too_few_components};
    const auto consider = [&](const fs::path& candidate) {
      const std::ptrdiff_t shared = shared_ending(candidate, path);
      if (shared <= best.shared_components) return;
      if (auto file = allowed(candidate)) best = {std::move(*file), shared};
    };

    if (path.is_absolute()) consider(path);
    for (const fs::path& root : roots_) {
      for (fs::path ending = path.relative_path(); !ending.empty(); ending = without_first(ending)) {
        consider(root / ending);
      }
    }
    if (best.file.empty() && !path.has_parent_path()) {
      if (const std::set<fs::path>& named = files_by_name()[path]; named.size() == 1)
        consider(*named.begin());
    }
    return best;
  }

 private:
  using FilesByName = std::map<fs::path, std::set<fs::path>>;

  static fs::path without_first(const fs::path& path) {
    const std::size_t slash = path.native().find('/');
    return slash == std::string::npos ? fs::path()
                                      : fs::path(path.native().substr(slash + 1)).relative_path();
  }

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

}  // namespace

std::vector<std::string> find_sources(const std::vector<std::string>& recorded,
                                      const std::vector<std::string>& directories) {
  Finder finder(directories);
  std::vector<Match> matches;
  std::map<fs::path, std::ptrdiff_t> best_fit;
  for (const std::string& path : recorded) {
    const Match& match = matches.emplace_back(finder.find(path));
    best_fit[match.file] = std::max(best_fit[match.file], match.shared_components);
  }
  std::vector<std::string> files;
  files.reserve(matches.size());
  for (const Match& match : matches) {
    files.push_back(match.shared_components == best_fit[match.file] ? match.file.string() : "");
  }
  return files;
}

}  // namespace profilt
