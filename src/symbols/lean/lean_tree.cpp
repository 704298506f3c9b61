#include "symbols/lean/lean_tree.h"

#include <algorithm>
#include <set>
#include <span>

#include "os/file.h"
#include "symbols/lean/lean_text.h"
#include "symbols/symbol_source.h"

namespace profilt::lean {
namespace {

namespace fs = std::filesystem;

std::size_t hash_of(const std::string& text) { return std::hash<std::string>()(text); }

std::string text_or_nothing(const std::string& path) try {
  return is_file(path) ? read_file(path) : "";
} catch (const Error&) {
  return "";
}

}  // namespace

Tree::Tree(Package package, ThreadBudget& threads) : package_(std::move(package)) {
  constexpr std::string_view kExtension = ".ilean";
  std::error_code error;
  for (fs::recursive_directory_iterator next(package_.modules, error), end; next != end;
       next.increment(error)) {
    const std::string_view path =
        std::string_view(next->path().native()).substr(package_.modules.native().size() + 1);
    if (path.ends_with(kExtension) && next->is_regular_file(error))
      modules_.push_back({std::string(path.substr(0, path.size() - kExtension.size()))});
  }
  std::ranges::sort(modules_, {}, &Module::path);
  Index half;
  threads.run_both([&] { read_modules(0, 2, index_); }, [&] { read_modules(1, 2, half); });
  Entries& all = index_.declarations;
  const auto middle = all.insert(all.end(), half.declarations.begin(), half.declarations.end());
  std::inplace_merge(all.begin(), middle, all.end(),
                     [](const Entry& a, const Entry& b) { return a.plain < b.plain; });
  index_.exports.merge(half.exports);
}

std::map<std::string, std::string> Tree::unreadable() const {
  std::map<std::string, std::string> files;
  for (const Module& module : modules_) {
    if (!module.unreadable.empty()) files.try_emplace(module.unreadable, built(module, ".ilean"));
  }
  return files;
}

std::string Tree::built(const Module& module, const char* extension) const {
  return package_.modules.native() + '/' + module.path + extension;
}

void Tree::read(std::uint32_t module, decltype(&read_declarations) reader, Entries& entries) {
  if (!modules_[module].unreadable.empty()) return;
  const std::size_t before = entries.size();
  try {
    reader(built(modules_[module], ".ilean"), [&](std::string_view printed, const Range& range) {
      const DeclaredName name = parse_name(printed);
      entries.push_back({hash_of(name.plain), hash_of(name.exact), module, name.is_private, range});
    });
  } catch (const Error& error) {
    entries.resize(before);
    modules_[module].unreadable = error.what();
  }
}

// A package may keep its sources in a folder of its choice. The trace has the path at build time.
std::string Tree::source_of(const Module& module) const {
  const std::string file = '/' + module.path + ".lean";
  if (package_.is_toolchain) {
    return package_.root.native() + (module.path.starts_with("Lake") ? "/src/lean/lake" : "/src/lean") + file;
  }
  std::string usual = package_.root.native() + file;
  if (is_file(usual)) return usual;
  const Trace trace(built(module, ".trace"));
  const std::string recorded = trace.input(file) != nullptr ? trace.input(file)->first : "";
  for (std::size_t slash = recorded.find('/'); slash != std::string::npos;
       slash = recorded.find('/', slash + 1)) {
    if (std::string moved = package_.root.native() + recorded.substr(slash); is_file(moved)) return moved;
  }
  return usual;
}

// Entries hold no names, so the few modules that export are read again.
void Tree::add_exports(Module& module, Index& index) const {
  const auto exports = find_exports(text_or_nothing(source_of(module)));
  if (exports.empty()) return;
  read_declarations(built(module, ".ilean"), [&](std::string_view printed, const Range& range) {
    for (const auto& [symbol, line] : exports) {
      if (range.first_line <= line && line <= range.line)
        index.exports.emplace(symbol, Found{&module, range, parse_name(printed).plain});
    }
  });
}

void Tree::read_modules(std::size_t first, std::size_t step, Index& index) {
  Entries& entries = index.declarations;
  for (std::size_t module = first; module < modules_.size(); module += step) {
    const std::size_t before = entries.size();
    read(static_cast<std::uint32_t>(module), read_declarations, entries);
    if (entries.size() > before) add_exports(modules_[module], index);
  }
  std::ranges::sort(entries, {}, &Entry::plain);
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
       search(index_.declarations, {name.plain.substr(0, name.plain.rfind('.')), "", name.is_private}))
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
  const std::vector<Found> found = search(index_.declarations, name);
  return found.empty() ? search_definitions(name) : found;
}

std::vector<Tree::Found> Tree::find_export(const std::string& symbol) {
  std::vector<Found> found;
  for (auto [next, end] = index_.exports.equal_range(symbol); next != end; ++next)
    found.push_back(next->second);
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
    if ((input != nullptr && input->second != lake_hash(text)) || !fits_ilean(text, built(module, ".ilean")))
      throw Error("was edited after it was built");
  } catch (const Error& error) {
    module.fault = error.what();
  }
  if (trace.output.empty()) return module;
  module.object = "none";
  for (const char* extension : {".c.o.export.trace", ".c.o.noexport.trace"}) {
    const Trace object(package_.objects / (module.path + extension));
    if (const auto* code = object.input(".c"); code != nullptr && code->second == trace.output)
      module.object = object.output;
  }
  return module;
}

}  // namespace profilt::lean
