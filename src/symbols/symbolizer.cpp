#include "symbols/symbolizer.h"

#include "profile/addresses.h"
#include "profile/symbol_edits.h"
#include "symbols/local_samply.h"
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

/// Takes the symbols of the first source that has any, and returns a line that says so.
std::string resolve(Lookup& lookup, const std::vector<SymbolSource>& sources) {
  const std::string total = std::to_string(lookup.addresses.size());
  std::string problems;
  for (const SymbolSource& source : sources) {
    const Finding finding = ask(source, lookup);
    if (!lookup.symbols.empty()) {
      return lookup.library.name + ": resolved " + std::to_string(lookup.symbols.size()) + " of " + total +
             " addresses from " + finding.origin + (problems.empty() ? "" : " (" + problems + ')');
    }
    const std::string problem =
        finding.origin.empty() ? finding.problem : finding.origin + " has no symbol for them";
    if (!problem.empty()) problems += (problems.empty() ? "" : "; ") + problem;
  }
  const bool in_kernel = lookup.library.name.starts_with('[');  // [vdso], [kernel.kallsyms]
  return lookup.library.name + ": resolved 0 of " + total + " addresses: " + problems +
         (in_kernel ? "; it is part of the kernel" : "; point --symbol-dir at the recorded binary");
}

}  // namespace

Symbolizer::Symbolizer(SymbolOptions options, const DemangleOptions& names)
    : options_(std::move(options)), elf_(options_.directories) {
  options_.enabled &= !names.compat;
  if (!options_.server.empty()) server_.emplace(options_.server);
}

std::vector<SymbolSource> Symbolizer::sources_for(const Recording& recording) {
  return {
      [this](Lookup& lookup) { return server_ ? server_->resolve(lookup) : Finding{}; },
      [this, &recording](Lookup& lookup) { return elf_.resolve(lookup, recording); },
      local_samply_source(recording, options_.directories),
      sidecar_source(recording),
  };
}

Symbolication Symbolizer::run(ProfileFile& profile, const std::string& path) {
  const Summary& summary = profile.summary();
  const bool asked = !options_.directories.empty() || server_;
  if (!options_.enabled || !summary.can_be_symbolicated() || !(summary.raw || asked)) return {};

  Symbolication result;
  Lookups lookups = find_addresses(*profile.json());
  const Recording recording{path, summary.start_time_ms, lookups};
  const std::vector<SymbolSource> sources = sources_for(recording);
  for (auto& [index, lookup] : lookups) {
    result.notes.push_back(resolve(lookup, sources));
    result.addresses += lookup.symbols.size();
  }
  if (result.addresses > 0) result.edits = symbol_edits(*profile.json(), summary, lookups);
  return result;
}

std::string Symbolizer::advice(const Summary& summary, bool only_addresses) const {
  const std::string state = only_addresses ? "it holds only addresses, so there is nothing to demangle; "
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
