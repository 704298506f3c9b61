#include "symbols/lean/lean_sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "demangle/characters.h"
#include "symbols/elf.h"
#include "symbols/recorded.h"

namespace profilt::lean {
namespace {

namespace fs = std::filesystem;

/// The nearest package or toolchain that holds `start`, or an empty path.
fs::path root_above(const fs::path& start) {
  std::error_code error;
  for (fs::path path = fs::weakly_canonical(fs::absolute(start, error), error); path.has_relative_path();
       path = path.parent_path()) {
    if (Tree::is_package(path) || Tree::is_toolchain(path)) return path;
  }
  return {};
}

/// The file below `build` that is called as `library` is, or an empty path.
fs::path binary_in(const fs::path& build, const Library& library) {
  for (const char* folder : {"bin", "lib", "lib/lean"}) {
    if (fs::path path = build / folder / fs::path(library.name).filename(); is_file(path)) return path;
  }
  return {};
}

}  // namespace

Sources::Sources(const Document& document, const std::vector<std::string>& directories, Trees& trees)
    : document_(document), trees_(trees), libraries_(libraries_of(document)) {
  std::vector<fs::path> named(directories.size());
  std::transform(directories.begin(), directories.end(), named.begin(), root_above);
  std::set<fs::path> others{root_above(".")};
  for (const Library& library : libraries_) {
    if (library.path.starts_with('/')) others.insert(root_above(library.path));
  }
  others.erase(fs::path());
  std::erase(named, fs::path());
  // The first toolchain wins, and a package knows which one linked it.
  for (const fs::path& root : named) add_package(root, true);
  for (const fs::path& root : others) add_package(root, false);
  for (const fs::path& root : named) {
    if (Tree::is_toolchain(root)) add_toolchain(root);
  }
  for (const fs::path& root : others) {
    const auto is_lean = [&](const Library& library) {
      return library.name.starts_with("libleanshared") && !binary_in(root, library).empty();
    };
    if (Tree::is_toolchain(root) && std::any_of(libraries_.begin(), libraries_.end(), is_lean))
      add_toolchain(root);
  }
}

void Sources::add_toolchain(const fs::path& root) {
  if (root.empty() ||
      std::any_of(roots_.begin(), roots_.end(), [](const Root& known) { return known.is_toolchain; }))
    return;
  Root& added = roots_.emplace_back(Root{{"", root}, true});
  for (const Library& library : libraries_) {
    const fs::path binary = library.name.starts_with("libleanshared") ? binary_in(root, library) : "";
    if (!binary.empty() && added.rebuilt.empty())
      added.rebuilt = difference_from_recorded(binary, {library}, true);
  }
}

// One that the user did not name must hold a binary of the recording.
void Sources::add_package(const fs::path& root, bool is_named) {
  const auto is_known = [&](const fs::path& place) {
    return std::any_of(roots_.begin(), roots_.end(),
                       [&](const Root& known) { return known.package.root == place; });
  };
  if (!Tree::is_package(root) || is_known(root)) return;
  Root model;
  fs::path toolchain;
  for (const Library& library : libraries_) {
    const fs::path binary = binary_in(root / ".lake/build", library);
    if (binary.empty()) continue;
    std::error_code missing;
    model.has_binary = true;
    if (model.rebuilt.empty())
      model.rebuilt = difference_from_recorded(binary, {library, {}, {}, last_start_ms(document_)},
                                               !fs::equivalent(binary, library.path, missing));
    model.linked.merge(linked_objects(binary));
    if (toolchain.empty()) toolchain = linking_toolchain(binary);
  }
  if (!is_named && !model.has_binary) return;
  for (Package& package : packages_at(root)) {
    if (!is_known(package.root)) roots_.emplace_back(model).package = std::move(package);
  }
  if (model.rebuilt.empty()) add_toolchain(toolchain);
}

Tree& Sources::tree_of(Root& root) {
  if (root.tree == nullptr)
    root.tree =
        &trees_.by_root.try_emplace(root.package.root, root.package.root, document_.budget()).first->second;
  return *root.tree;
}

Place Sources::the_only(Candidates candidates, Placement& placement) {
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
  placement.is_stale |= fault != "is missing";
  return {};
}

Place Sources::place_among(const std::vector<DeclaredName>& names, const std::string* package,
                           Placement& placement) {
  for (const DeclaredName& name : names) {
    Candidates candidates;
    for (Root& root : roots_) {
      const std::string& own = root.package.name;
      if (package != nullptr &&
          (package->empty() ? !root.is_toolchain : root.is_toolchain || (!own.empty() && own != *package)))
        continue;
      for (const Tree::Found& found : tree_of(root).find(name)) candidates.emplace_back(&root, found);
    }
    if (!candidates.empty()) return the_only(std::move(candidates), placement);
  }
  return {};
}

Placement Sources::look_up(const std::string& name) {
  Placement placement;
  if (const std::optional<Origin> origin = origin_of(name)) {
    const bool is_anywhere =
        !origin->site.empty() || (origin->package.empty() && origin->function.front().plain == "main");
    placement.function = place_among(origin->function, is_anywhere ? nullptr : &origin->package, placement);
    Placement of_site;
    placement.site = place_among(origin->site, &origin->package, of_site);
  } else if (consists_of(name, is_identifier_char)) {
    Candidates candidates;
    for (Root& root : roots_) {
      if (root.is_toolchain && !name.starts_with("lean_")) continue;
      for (const Tree::Found& found : tree_of(root).find_export(name)) candidates.emplace_back(&root, found);
    }
    placement.function = the_only(std::move(candidates), placement);
  }
  return placement;
}

const Placement& Sources::place(std::string_view name) {
  const std::lock_guard lock(trees_.mutex);
  if (const auto known = known_.find(name); known != known_.end()) return known->second;
  const std::string& kept = names_.emplace_back(name);
  return known_[kept] = look_up(kept);
}

std::vector<std::string> Sources::notes() const {
  const std::lock_guard lock(trees_.mutex);
  std::vector<std::string> notes;
  notes.reserve(distrusted_.size());
  for (const auto& [fault, files] : distrusted_) {
    const std::string more = files.size() > 1 ? fmt::format(", like {} more", files.size() - 1) : "";
    notes.push_back(fmt::format("{} gives no lines{}: it {}", *files.begin(), more, fault));
  }
  const bool was_built_by_lake = std::any_of(
      libraries_.begin(), libraries_.end(),
      [](const Library& library) { return library.path.find("/.lake/build/") != std::string::npos; });
  for (const Root& root : roots_) {
    if (root.tree == nullptr) continue;
    if (!root.is_toolchain && !root.has_binary && &root == &roots_.front() && was_built_by_lake)
      notes.push_back(
          root.package.root.string() +
          " holds no recorded binary, so it is taken on trust that its lines are the recorded ones");
    for (const auto& [fault, file] : root.tree->unreadable())
      notes.push_back(fmt::format("{} gives no lines: {}", file, fault));
  }
  return notes;
}

}  // namespace profilt::lean
