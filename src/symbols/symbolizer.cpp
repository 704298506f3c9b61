#include "symbols/symbolizer.h"

#include <utility>

#include "os/mapping.h"
#include "symbols/sidecar.h"

namespace profilt {
namespace {

SourceReport ask(const SymbolSource& source, Lookup& lookup) {
  try {
    return source(lookup);
  } catch (const ChangedMapping&) {
    throw;
  } catch (const std::runtime_error& error) {
    lookup.symbols.clear();
    return {"", error.what()};
  }
}

void add_clause(std::string& text, const std::string& separator, const std::string& clause) {
  if (!clause.empty()) text += (text.empty() ? "" : separator) + clause;
}

/// Other sources take a recorded address at its word, so a corrected one outranks them even without a name.
auto rank_of(const Symbol& symbol) { return std::pair(symbol.corrected, detail_of(symbol)); }

/// Takes each of `found` that outranks what `best` has. Returns whether any did.
bool take_better(Symbols& best, Symbols found) {
  const std::size_t known = best.size();
  known == 0 ? best.swap(found) : best.merge(found);
  bool any = best.size() > known;
  for (auto& [address, symbol] : found) {
    if (rank_of(symbol) <= rank_of(best[address])) continue;
    best[address] = std::move(symbol);
    any = true;
  }
  return any;
}

/// Asks each source about the addresses for which those before it had no line.
SourceReport ask_all(Lookup& lookup, const std::vector<SymbolSource>& sources) {
  SourceReport all;
  Lookup rest{lookup.library, lookup.addresses, {}, lookup.loaded_at_ms};
  for (const SymbolSource& source : sources) {
    if (rest.addresses.empty()) break;
    const SourceReport report = ask(source, rest);
    add_clause(all.problem, "; ", report.problem);
    if (!take_better(lookup.symbols, std::exchange(rest.symbols, {}))) {
      if (lookup.symbols.empty() && report.problem.empty() && !report.origin.empty())
        add_clause(all.problem, "; ", report.origin + " has no symbol for them");
      continue;
    }
    add_clause(all.origin, " and ", report.origin);
    std::erase_if(rest.addresses, [&, best = lookup.symbols.begin()](Address address) mutable {
      while (best != lookup.symbols.end() && best->first < address) ++best;
      return best != lookup.symbols.end() && best->first == address && best->second.calls.front().line != 0 &&
             detail_of(best->second).name == Detail::kSymbol;
    });
  }
  return all;
}

void explain_absence(const Library& library, std::string& problem) {
  if (library.name.starts_with('[') && problem.empty()) {
    problem = "it is part of the kernel";
    return;
  }
  if (!is_file(library.path))
    add_clause(problem, "; ",
               library.path.empty() ? "its path was not recorded" : library.path + " is missing");
  add_clause(problem, "; ", "point --symbol-dir at the recorded binary");
}

}  // namespace

Symbolizer::Symbolizer(SymbolOptions options, const DemangleOptions& names)
    : options_(std::move(options)), elf_(elf_source(options_.directories)), samply_(options_.directories) {
  options_.enabled &= !names.compat;
  if (!options_.server.empty()) server_.emplace(options_.server);
}

std::vector<SymbolSource> Symbolizer::sources_for(const Lookups& lookups, const std::string& path) {
  return {
      [this](Lookup& lookup) { return server_ ? server_->resolve(lookup) : SourceReport{}; },
      elf_,
      [this, &lookups](Lookup& lookup) { return samply_.resolve(lookup, lookups); },
      sidecar_source(path, options_.directories),
  };
}

bool Symbolizer::wants(const Summary& summary, const std::string& path) const {
  return options_.enabled && !summary.needs_conversion() &&
         (summary.raw || !options_.directories.empty() || server_ || !sidecars_beside(path).empty());
}

std::map<std::uint32_t, SourceReport> Symbolizer::resolve(Lookups& lookups, const std::string& path) {
  const std::vector<SymbolSource> sources = sources_for(lookups, path);
  std::map<std::uint32_t, SourceReport> reports;
  for (auto& [index, lookup] : lookups) {
    SourceReport& report = reports[index] = ask_all(lookup, sources);
    if (lookup.symbols.empty()) explain_absence(lookup.library, report.problem);
  }
  return reports;
}

std::string Symbolizer::warning() const {
  return server_ && server_->has_failed()
             ? "the symbol server did not answer with symbols, so addresses may be left"
             : "";
}

std::string Symbolizer::advice(const Summary& summary) const {
  if (summary.needs_conversion())
    return "to convert and symbolicate it, pass --upgrade, --symbol-dir or --server";
  if (options_.enabled && !summary.raw) return "to look them up again, pass --symbol-dir or --server";
  return options_.enabled ? "symbolicate it on the machine that recorded it, or pass --symbol-dir or --server"
                          : "to symbolicate it, run profilt without --compat and --no-symbolicate";
}

}  // namespace profilt
