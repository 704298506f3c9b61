#include "symbols/lean/lean_tree.h"

#include <algorithm>
#include <set>

#include "os/file.h"
#include "symbols/lean/lean_text.h"
#include "symbols/symbol_source.h"

namespace profilt::lean {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBuild = ".lake/build";

std::size_t hash_of(const std::string& text) { return std::hash<std::string>()(text); }

std::string text_or_nothing(const std::string& path) try {
  return is_file(path) ? read_file(path) : "";
} catch (const Error&) {
  return "";
}

}  // namespace

bool Tree::is_toolchain(const fs::path& root) { return is_file(root / "lib/lean/Init.ilean"); }

bool Tree::is_package(const fs::path& root) {
  std::error_code missing;
  return fs::is_directory(root / kBuild / "lib", missing);
}

Tree::Tree(fs::path root, ThreadBudget& threads)
    : root_(std::move(root)),
      is_toolchain_(is_toolchain(root_)),
      library_((is_toolchain_ ? root_ : root_ / kBuild) / "lib/lean") {
  constexpr std::string_view kExtension = ".ilean";
  std::error_code error;
  for (fs::recursive_directory_iterator next(library_, error), end; next != end; next.increment(error)) {
    const std::string_view path =
        std::string_view(next->path().native()).substr(library_.native().size() + 1);
    if (path.ends_with(kExtension) && next->is_regular_file(error))
      modules_.push_back({std::string(path.substr(0, path.size() - kExtension.size()))});
  }
  std::ranges::sort(modules_, {}, &Module::path);
  const auto declare = [this] {
    for (std::uint32_t module = 0; module < modules_.size(); ++module)
      read(module, read_declarations, declarations_);
    std::ranges::sort(declarations_, {}, &Entry::plain);
  };
  threads.run_both(declare, [this] { read_exports(); });
}

std::string Tree::built(const Module& module, const char* extension) const {
  return library_.native() + '/' + module.path + extension;
}

void Tree::read(std::uint32_t module, decltype(&read_declarations) reader, Entries& entries) {
  const std::size_t before = entries.size();
  try {
    reader(built(modules_[module], ".ilean"), [&](std::string_view printed, const Range& range) {
      const DeclaredName name = parse_name(printed);
      entries.push_back({hash_of(name.plain), hash_of(name.exact), module, name.is_private, range});
    });
  } catch (const Error& error) {
    entries.resize(before);
    definitions_.try_emplace(module);
    unreadable_.try_emplace(error.what(), built(modules_[module], ".ilean"));
  }
}

// A package may keep its sources in a folder of its choice. The trace has the path at build time.
std::string Tree::source_of(const Module& module) const {
  const std::string file = '/' + module.path + ".lean";
  if (is_toolchain_) {
    const std::string usual = root_.native() + "/src/lean" + file;
    return is_file(usual) ? usual : root_.native() + "/src/lean/lake" + file;
  }
  std::string usual = root_.native() + file;
  if (is_file(usual)) return usual;
  const Trace trace(built(module, ".trace"));
  const std::string recorded = trace.input(file) != nullptr ? trace.input(file)->first : "";
  for (std::size_t slash = recorded.find('/'); slash != std::string::npos;
       slash = recorded.find('/', slash + 1)) {
    if (std::string moved = root_.native() + recorded.substr(slash); is_file(moved)) return moved;
  }
  return usual;
}

void Tree::read_exports() {
  for (std::uint32_t module = 0; module < modules_.size(); ++module) {
    for (auto& [symbol, line] : find_exports(text_or_nothing(source_of(modules_[module]))))
      exports_.emplace(std::move(symbol), std::pair(module, line));
  }
}

std::vector<Tree::Found> Tree::search(const Entries& entries, const DeclaredName& name) {
  const std::size_t plain = hash_of(name.plain);
  std::vector<Found> found;
  auto entry = std::partition_point(entries.begin(), entries.end(),
                                    [&](const Entry& each) { return each.plain < plain; });
  for (; entry != entries.end() && entry->plain == plain; ++entry) {
    if (name.exact.empty() ? entry->is_private == name.is_private : entry->exact == hash_of(name.exact))
      found.push_back({&modules_[entry->module], entry->range});
  }
  return found;
}

// They take a whole file to read. In a large tree only a constructor's or a field's type is looked at.
std::vector<Tree::Found> Tree::search_definitions(const DeclaredName& name) {
  constexpr std::size_t kFewModules = 200;
  std::set<std::uint32_t> candidates;
  for (std::uint32_t module = 0; modules_.size() <= kFewModules && module < modules_.size(); ++module)
    candidates.insert(module);
  for (const Found& parent :
       search(declarations_, {name.plain.substr(0, name.plain.rfind('.')), "", name.is_private}))
    candidates.insert(static_cast<std::uint32_t>(parent.module - modules_.data()));
  std::vector<Found> found;
  for (const std::uint32_t module : candidates) {
    const auto [entries, fresh] = definitions_.try_emplace(module);
    if (fresh) {
      read(module, read_definitions, entries->second);
      std::ranges::sort(entries->second, {}, &Entry::plain);
    }
    for (const Found& each : search(entries->second, name)) found.push_back(each);
  }
  return found;
}

std::vector<Tree::Found> Tree::find(const DeclaredName& name) {
  const std::vector<Found> found = search(declarations_, name);
  return found.empty() ? search_definitions(name) : found;
}

std::vector<Tree::Found> Tree::find_export(const std::string& symbol) {
  std::vector<Found> found;
  for (auto [next, end] = exports_.equal_range(symbol); next != end; ++next) {
    const auto [module, line] = next->second;
    for (const Entry& entry : declarations_) {
      if (entry.module == module && entry.range.first_line <= line && line <= entry.range.line)
        found.push_back({&modules_[module], entry.range});
    }
  }
  return found;
}

const Tree::Module& Tree::check(Module& module) const {
  if (std::exchange(module.checked, true)) return module;
  module.source = source_of(module);
  const std::string text = text_or_nothing(module.source);
  const Trace trace(built(module, ".trace"));
  const auto* const input = trace.input('/' + module.path + ".lean");
  try {
    if (text.empty()) throw Error("is missing");
    if (input != nullptr ? input->second != lake_hash(text) : !fits_ilean(text, built(module, ".ilean")))
      throw Error("was edited after it was built");
  } catch (const Error& error) {
    module.fault = error.what();
  }
  if (trace.output.empty()) return module;
  module.object = "none";
  for (const char* extension : {".c.o.export.trace", ".c.o.noexport.trace"}) {
    const Trace object(root_ / kBuild / "ir" / (module.path + extension));
    if (const auto* code = object.input(".c"); code != nullptr && code->second == trace.output)
      module.object = object.output;
  }
  return module;
}

}  // namespace profilt::lean
