#include "symbols/symbolizer.h"

#include <filesystem>

#include "format/addresses.h"
#include "format/symbol_edits.h"

#include "symbols/sidecar.h"

namespace profilt {
namespace {

Finding ask(const SymbolSource& source, Lookup& lookup) {
  try {
    return source(lookup);
  } catch (const std::runtime_error& error) {
    lookup.symbols.clear();
    return {"", error.what()};
  }
}

void add_clause(std::string& text, const std::string& separator, const std::string& clause) {
  if (!clause.empty()) text += (text.empty() ? "" : separator) + clause;
}

/// Asks each source about what the ones before it left, and returns a line that says how it went.
std::string resolve(Lookup& lookup, const std::vector<SymbolSource>& sources) {
  std::string origins;
  std::string problems;
  Lookup rest{lookup.library, lookup.addresses, {}, lookup.loaded_at_ms};
  for (const SymbolSource& source : sources) {
    if (rest.addresses.empty()) break;
    const Finding finding = ask(source, rest);
    if (!rest.symbols.empty()) {
      add_clause(origins, " and ", finding.origin);
    } else if (origins.empty()) {
      add_clause(problems, "; ",
                 finding.origin.empty() ? finding.problem : finding.origin + " has no symbol for them");
    }
    std::erase_if(rest.addresses, [&](Address address) { return rest.symbols.contains(address); });
    lookup.symbols.merge(rest.symbols);
  }

  const std::string count = lookup.library.name + ": resolved " + std::to_string(lookup.symbols.size()) +
                            " of " + std::to_string(lookup.addresses.size()) + " addresses";
  if (!origins.empty()) return count + " from " + origins + (problems.empty() ? "" : " (" + problems + ')');
  if (lookup.library.name.starts_with('[')) return count + ": it is part of the kernel";  // Such as [vdso].
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(lookup.library.path, ignored)) {
    add_clause(problems, "; ", lookup.library.path + " is missing");
  }
  return count + ": " + problems + "; point --symbol-dir at the recorded binary";
}

}  // namespace

Symbolizer::Symbolizer(SymbolOptions options, const DemangleOptions& names)
    : options_(std::move(options)), elf_(options_.directories), samply_(options_.directories) {
  options_.enabled &= !names.compat;
  if (!options_.server.empty()) server_.emplace(options_.server);
}

std::vector<SymbolSource> Symbolizer::sources_for(const Recording& recording) {
  return {
      [this](Lookup& lookup) { return server_ ? server_->resolve(lookup) : Finding{}; },
      [this](Lookup& lookup) { return elf_.resolve(lookup); },
      [this, &recording](Lookup& lookup) { return samply_.resolve(lookup, recording); },
      sidecar_source(recording, options_.directories),
  };
}

Symbolication Symbolizer::run(ProfileFile& profile, const std::string& path) {
  const Summary& summary = profile.summary();
  const bool asked = !options_.directories.empty() || server_;
  if (!options_.enabled || !summary.can_be_symbolicated() || !(summary.raw || asked)) return {};

  try {
    return symbolicate(profile, path);
  } catch (const DamagedProfile& fault) {
    if (!summary.is_newer_than_known()) throw;
    return {.warning =
                std::string("it was not symbolicated, since its format is newer than profilt and differs (") +
                fault.what() + ')'};
  }
}

Symbolication Symbolizer::symbolicate(ProfileFile& profile, const std::string& path) {
  const Summary& summary = profile.summary();
  Symbolication result;
  Lookups lookups = find_addresses(*profile.json());
  const Recording recording{path, lookups};
  const std::vector<SymbolSource> sources = sources_for(recording);
  for (auto& [index, lookup] : lookups) {
    lookup.loaded_at_ms = summary.start_time_ms;
    result.notes.push_back(resolve(lookup, sources));
    result.addresses += lookup.symbols.size();
  }
  if (server_ && server_->was_unreachable())
    result.warning = "the symbol server did not answer, so addresses may be left";
  if (result.addresses > 0) result.edits = symbol_edits(*profile.json(), summary, lookups);
  return result;
}

std::string Symbolizer::advice(const Summary& summary, bool only_addresses) const {
  const std::string state = only_addresses && summary.can_be_symbolicated()
                                ? "it holds only addresses, so there is nothing to demangle; "
                                : "some of its functions are still addresses; ";
  if (!summary.can_be_symbolicated()) {
    return state +
           "profilt symbolicates only processed profiles from version 41 on, so open it in the Firefox "
           "Profiler and save it from there";
  }
  return state + (options_.enabled
                      ? "symbolicate it on the machine that recorded it, or pass --symbol-dir or --server"
                      : "to symbolicate it, run profilt without --compat and --no-symbolicate");
}

}  // namespace profilt
