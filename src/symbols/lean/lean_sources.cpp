#include "symbols/lean/lean_sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "demangle/characters.h"
#include "format/recorded.h"
#include "symbols/elf.h"

namespace profilt::lean {

namespace fs = std::filesystem;

Sources::Sources(const Document& document, const std::vector<std::string>& directories, Trees& trees)
    : document_(document), trees_(trees), libraries_(libraries_of(document)) {
  std::vector<Package> named;
  for (const std::string& directory : directories) {
    if (auto package = package_above(directory, true)) named.push_back(std::move(*package));
  }
  std::set<fs::path> folders;
  for (const Library& library : libraries_) {
    if (library.path.starts_with('/')) folders.insert(fs::path(library.path).parent_path());
  }
  std::map<fs::path, Package> others;
  for (const fs::path& folder : folders) {
    if (auto package = package_above(folder, true)) others.emplace(package->root, *package);
  }
  if (auto package = package_above(".", false)) others.emplace(package->root, *package);

  // The first toolchain wins, and a package knows which one linked it.
  for (const Package& package : named) add_package(package, true);
  for (const auto& [root, package] : others) add_package(package, false);
  for (const Package& package : named) add_toolchain(package);
  for (const auto& other : others) {
    const auto is_lean = [&](const Library& library) {
      return library.name.starts_with("libleanshared") && !other.second.binary_like(library.name).empty();
    };
    if (std::any_of(libraries_.begin(), libraries_.end(), is_lean)) add_toolchain(other.second);
  }
}

/// The nearest built package or toolchain that holds `start`.
std::optional<Package> Sources::package_above(const fs::path& start, bool is_expected) {
  std::vector<fs::path> recorded;
  recorded.reserve(libraries_.size());
  for (const Library& library : libraries_) recorded.emplace_back(library.path);
  std::optional<Package> unbuilt;
  std::error_code error;
  for (fs::path path = fs::weakly_canonical(fs::absolute(start, error), error); path.has_relative_path();
       path = path.parent_path()) {
    Package package = package_at(path, recorded);
    if (package.is_built()) return package;
    if (!unbuilt && has_lakefile(path)) unbuilt = std::move(package);
  }
  if (unbuilt && is_expected) unbuilt_.emplace(unbuilt->root, unbuilt->modules);
  return std::nullopt;
}

void Sources::add_toolchain(const Package& toolchain) {
  const auto is_toolchain = [](const Root& known) { return known.package.is_toolchain; };
  if (!toolchain.is_toolchain || std::any_of(roots_.begin(), roots_.end(), is_toolchain)) return;
  Root& added = roots_.emplace_back(Root{toolchain});
  for (const Library& library : libraries_) {
    const fs::path binary =
        library.name.starts_with("libleanshared") ? toolchain.binary_like(library.name) : "";
    if (!binary.empty() && added.rebuilt.empty())
      added.rebuilt = difference_from_recorded(binary, {library}, true);
  }
}

// One that the user did not name must hold a binary of the recording.
void Sources::add_package(const Package& package, bool is_named) {
  const auto is_known = [&](const Package& other) {
    return std::any_of(roots_.begin(), roots_.end(),
                       [&](const Root& known) { return known.package.root == other.root; });
  };
  if (package.is_toolchain || is_known(package)) return;
  std::vector<Trace> binaries;
  std::string rebuilt;
  fs::path toolchain;
  for (const Library& library : libraries_) {
    const fs::path binary = package.binary_like(library.name);
    if (binary.empty()) continue;
    std::error_code missing;
    if (rebuilt.empty())
      rebuilt = difference_from_recorded(binary, {library, {}, {}, last_start_ms(document_)},
                                         !fs::equivalent(binary, library.path, missing));
    binaries.emplace_back(binary.string() + ".trace");
    if (toolchain.empty()) toolchain = linking_toolchain(binary);
  }
  if (!is_named && binaries.empty()) return;
  for (Package& each : with_dependencies(package)) {
    if (is_known(each)) continue;
    Root& root = roots_.emplace_back(
        Root{.package = std::move(each), .has_binary = !binaries.empty(), .rebuilt = rebuilt});
    for (const Trace& binary : binaries) root.linked.merge(linked_objects(binary, root.package));
  }
  if (rebuilt.empty() && !toolchain.empty()) add_toolchain(package_at(toolchain));
}

Tree& Sources::tree_of(Root& root) {
  if (root.tree == nullptr)
    root.tree =
        &trees_.by_folder.try_emplace(root.package.modules, root.package, document_.budget()).first->second;
  return *root.tree;
}

Place Sources::the_only(Candidates& candidates) {
  if (candidates.size() > 1) {  // Each of a package's programs has a `main`.
    std::erase_if(candidates,
                  [](const auto& each) { return !each.first->linked.contains(each.second.module->path); });
  }
  if (candidates.size() != 1) return {};
  const auto& [root, found] = candidates.front();
  const Tree::Module& module = root->tree->check(*found.module);
  const auto object = root->linked.find(module.path);
  const bool is_newer =
      object != root->linked.end() && !module.object.empty() && object->second != module.object;
  const std::string fault = !root->rebuilt.empty() ? "may not be what was recorded, since " + root->rebuilt
                            : module.fault.empty() && is_newer
                                ? "was compiled again after the program was linked"
                                : module.fault;
  if (fault.empty()) return {module.source, found.range};
  distrusted_[fault].insert(module.source);
  return {.stale_file = module.source};
}

Place Sources::place_among(const std::vector<DeclaredName>& names, const std::string* package) {
  for (const DeclaredName& name : names) {
    Candidates candidates;
    for (Root& root : roots_) {
      const std::string& own = root.package.name;
      if (package != nullptr &&
          (package->empty() ? !root.package.is_toolchain
                            : root.package.is_toolchain || (!own.empty() && own != *package)))
        continue;
      for (const Tree::Found& found : tree_of(root).find(name)) candidates.emplace_back(&root, found);
    }
    if (!candidates.empty()) return the_only(candidates);
  }
  return {};
}

Placement Sources::look_up(const std::string& name) {
  Placement placement;
  if (const std::optional<Origin> origin = origin_of(name)) {
    const bool is_anywhere =
        !origin->site.empty() || (origin->package.empty() && origin->function.front().plain == "main");
    placement.function = place_among(origin->function, is_anywhere ? nullptr : &origin->package);
    wants_package_ |= !origin->package.empty();
    placement.site = place_among(origin->site, &origin->package);
  } else if (consists_of(name, is_identifier_char)) {
    Candidates candidates;
    for (Root& root : roots_) {
      if (root.package.is_toolchain && !name.starts_with("lean_")) continue;
      for (const Tree::Found& found : tree_of(root).find_export(name)) candidates.emplace_back(&root, found);
    }
    placement.function = the_only(candidates);
    if (candidates.size() == 1) placement.exported = candidates.front().second.name;
  }
  return placement;
}

const Placement& Sources::place(std::string_view name) {
  const std::lock_guard lock(trees_.mutex);
  if (const auto known = known_.find(name); known != known_.end()) return known->second;
  const std::string& kept = names_.emplace_back(name);
  return known_[kept] = look_up(kept);
}

void Sources::excuse(const Place& place) {
  const std::lock_guard lock(trees_.mutex);
  excused_.insert(place.stale_file);
}

std::vector<std::string> Sources::notes() const {
  const std::lock_guard lock(trees_.mutex);
  std::vector<std::string> notes;
  for (auto [fault, files] : distrusted_) {
    std::erase_if(files, [this](const std::string& file) { return excused_.contains(file); });
    const std::string more = files.size() > 1 ? fmt::format(", like {} more", files.size() - 1) : "";
    if (!files.empty())
      notes.push_back(fmt::format("{} gives no lines{}: it {}", *files.begin(), more, fault));
  }
  for (const auto& [root, modules] : unbuilt_) {
    if (wants_package_ && excused_.empty())
      notes.push_back(
          fmt::format("{} gives no lines: it has no .ilean files in {}", root.string(), modules.string()));
  }
  const bool was_built_by_lake = std::any_of(
      libraries_.begin(), libraries_.end(),
      [](const Library& library) { return library.path.find("/.lake/build/") != std::string::npos; });
  for (const Root& root : roots_) {
    if (root.tree == nullptr) continue;
    if (!root.package.is_toolchain && !root.has_binary && &root == &roots_.front() && was_built_by_lake)
      notes.push_back(
          root.package.root.string() +
          " holds no recorded binary, so it is taken on trust that its lines are the recorded ones");
    for (const auto& [fault, file] : root.tree->unreadable())
      notes.push_back(fmt::format("{} gives no lines: {}", file, fault));
  }
  return notes;
}

}  // namespace profilt::lean
