#include "rewrite/driver.h"

#include <fmt/format.h>

#include "format/tables/damage.h"
#include "rewrite/editor.h"

namespace profilt {

Naming ResolvedNames::naming() const {
  lean::Sources* const sources = lean_sources && !lean_sources->empty() ? lean_sources.get() : nullptr;
  return {&demangler, symbols.improved > 0 ? &symbols.index : nullptr, sources, places_only_for_views};
}

Driver::Driver(const RewriteOptions& options)
    : demangler_(options.names),
      symbolizer_(options.symbols, options.names),
      sources_(options.sources),
      threads_(options.threads) {
  sources_.always |= options.select.hide_system;  // A Lean function's file tells whose it is.
}

bool Driver::looks_up_symbols(const ProfileFile& profile) const {
  return symbolizer_.wants(profile.summary(), profile.input().path());
}

bool Driver::can_place(const Summary& summary) const {
  return sources_.enabled && demangler_.folds_lean() && summary.is_fully_known();
}

bool Driver::needs_tables(const ProfileFile& profile) const {
  Summary summary = profile.summary();
  // Addresses alone are no reason to give a file another format.
  summary.raw &= !profile.stored_summary().needs_conversion();
  return symbolizer_.wants(summary, profile.input().path()) || (can_place(summary) && was_asked_to_place());
}

Symbolication Driver::look_up(const Document& document, const std::string& path) try {
  Symbolication symbols = find_symbols(document, path, symbolizer_, demangler_);
  if (bool changed = false; document.summary().is_newer_than_known() && symbols.improved > 0)
    name_profile(document, {&demangler_, &symbols.index}, changed).json->drain();
  return symbols;
} catch (const DamagedProfile& fault) {
  if (!document.summary().is_newer_than_known()) throw;
  return {.warning =
              fmt::format("it was not symbolicated, since its format is newer than profilt and differs ({})",
                          fault.what())};
}

ResolvedNames Driver::resolve(const ProfileFile& profile, const Document& document) {
  const std::string& path = profile.input().path();
  Symbolication symbols =
      symbolizer_.wants(document.summary(), path) ? look_up(document, path) : Symbolication();
  ResolvedNames names{demangler_for(document, symbols.index, demangler_), std::move(symbols)};
  names.places_only_for_views = names.symbols.improved == 0 && !was_asked_to_place();
  if (can_place(document.summary()) &&
      (!names.places_only_for_views || document.purpose() == Document::Purpose::kViewing))
    names.lean_sources = std::make_unique<lean::Sources>(document, sources_.directories, lean_trees_);
  return names;
}

std::vector<std::string> Driver::notes(const ResolvedNames& names, const RemainingNames& remaining_names,
                                       const Summary& summary) const {
  std::vector<std::string> notes = symbol_notes(names.symbols, remaining_names, summary, symbolizer_);
  if (!summary.left_out.empty()) notes.push_back(summary.left_out);
  for (std::string& note : names.lean_sources ? names.lean_sources->notes() : std::vector<std::string>())
    notes.push_back(std::move(note));
  return notes;
}

}  // namespace profilt
