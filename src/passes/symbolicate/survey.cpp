#include "passes/symbolicate/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "format/recorded.h"
#include "format/tables/events.h"
#include "format/tables/references.h"
#include "passes/symbolicate/sites.h"

namespace profilt {
namespace {

/// The least that any thread knows of an address.
struct Known {
  Detail detail;
  double weight = 0;
  Row name = kNone;  ///< Among the survey's names; kNone if it is only an address.
};

std::string label_of(const Library& library, Row index) {
  for (const std::string& name : {library.name, library.debug_name, library.path}) {
    if (!name.empty()) return name;
  }
  return fmt::format("libs[{}], which has no name", index);
}

class Survey {
 public:
  explicit Survey(const Document& document)
      : document_(document), libs_(libraries_of(document)), first_start_(process_starts(document).first) {
    if (document.summary().is_newer_than_known()) obstacle_ = "its format is newer than profilt";
  }

  void add(StackTables& tables) {
    std::vector<Site> sites;
    std::vector<double> weights;
    tables.stacks.in_parallel(
        document_.budget(), [&] { sites = sites_of(tables); }, [&] { weights = weigh_frames(tables); });
    double started = HUGE_VAL;
    for (const Thread& thread : tables.threads) started = std::min(started, process_start_of(thread));
    const double loaded =
        document_.summary().start_time_ms + (std::isfinite(started) ? started - first_start_ : 0);

    for (Row row = 0; row < sites.size(); ++row) {
      const Site& site = sites[row];
      if (site.library == kNone) continue;
      const Detail detail = site.inlined ? Detail{Detail::kSymbol, Detail::kInlines} : site.detail;
      const auto [entry, fresh] = known_.try_emplace(site.key());
      Known& known = entry->second;
      if (fresh || detail < known.detail) {
        known.detail = detail;
        known.name = detail.name == Detail::kAddress ? kNone : names_.add(std::string(site.function.name));
      }
      known.weight += weights[row];
      double& first_loaded = loaded_at_.try_emplace(site.library, loaded).first->second;
      first_loaded = std::min(first_loaded, loaded);
    }
    if (!obstacle_) obstacle_ = obstacle_to_renumbering(TableId::kStacks, {&tables, 1});
  }

  Symbolication finish(const std::string& path, Symbolizer& symbolizer, const Demangler& demangler) {
    Symbolication result{.attempted = true};
    Lookups lookups = list_addresses();
    for (auto& [index, finding] : symbolizer.resolve(lookups, path)) {
      Lookup& lookup = lookups[index];
      if (obstacle_ && document_.purpose() == Document::Purpose::kWriting && drop_inlines(lookup.symbols)) {
        result.warning =
            "inlined calls were left out, since they would renumber the stacks and " + *obstacle_;
      }
      LibraryAccount account = account_for(index, lookup, result.index, demangler);
      account.finding = std::move(finding);
      result.improved += account.improved;
      result.unresolved += account.unresolved.addresses;
      if (account.improved > 0 || account.named.addresses < lookup.addresses.size())
        result.libraries.push_back(std::move(account));
    }
    if (std::string warning = symbolizer.warning(); !warning.empty()) result.warning = std::move(warning);
    return result;
  }

 private:
  std::vector<double> weigh_frames(StackTables& tables) {
    std::vector<double> by_frame(tables.frames.size());
    for (Thread& thread : tables.threads) {
      const std::vector<double> weights = weights_of(thread.samples);
      const std::vector<Row>& stacks = thread.samples.indexes(column::kStack);
      const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
      for (Row row = 0; row < stacks.size(); ++row) {
        if (stacks[row] == kNone) continue;
        by_frame[frames[stacks[row]]] += std::abs(weights[row]);
        whole_ += std::abs(weights[row]);
      }
    }
    return by_frame;
  }

  [[nodiscard]] Lookups list_addresses() const {
    Lookups lookups;
    for (const auto& [index, loaded_at] : loaded_at_) lookups[index] = {libs_[index], {}, {}, loaded_at};
    for (const auto& [key, known] : known_)
      lookups[static_cast<Row>(key >> 32)].addresses.push_back(static_cast<Address>(key));
    return lookups;
  }

  /// The outer function's line is that of the call, so it stays right.
  static bool drop_inlines(Symbols& symbols) {
    bool any = false;
    for (auto& [address, symbol] : symbols) {
      any |= symbol.calls.size() > 1;
      symbol.calls.resize(1);
    }
    return any;
  }

  /// Also adds the symbols to `found`.
  LibraryAccount account_for(Row index, const Lookup& lookup, SymbolIndex& found,
                             const Demangler& demangler) const {
    LibraryAccount account{label_of(lookup.library, index)};
    auto symbol = lookup.symbols.begin();
    auto next = known_.lower_bound(Site{index}.key());
    for (const Address address : lookup.addresses) {
      const Site site{index, address};
      const Known& known = next++->second;
      while (symbol != lookup.symbols.end() && symbol->first < address) ++symbol;
      Detail::Name name = known.detail.name;
      if (symbol != lookup.symbols.end() && symbol->first == address) {
        const SymbolIndex::Entry& entry = found.add(site, symbol->second);
        if (found.improves(entry, known.detail, names_[known.name], demangler)) {
          name = entry.detail.name;
          ++account.improved;
        }
      }
      LibraryAccount::Part& part = name == Detail::kSymbol  ? account.named
                                   : name == Detail::kStart ? account.by_start
                                                            : account.unresolved;
      ++part.addresses;
      part.share += whole_ > 0 ? known.weight / whole_ : 0;
    }
    return account;
  }

  const Document& document_;
  std::vector<Library> libs_;
  double first_start_;
  std::map<std::uint64_t, Known> known_;  // By their sites' keys.
  Strings names_;
  std::map<Row, double> loaded_at_;
  double whole_ = 0;
  std::optional<std::string> obstacle_;
};

}  // namespace

std::string LibraryAccount::note() const {
  const std::uint64_t resolved = named.addresses + by_start.addresses;
  std::string text =
      fmt::format("{}: resolved {} of {} addresses", name, resolved, resolved + unresolved.addresses);
  if (!finding.origin.empty()) text += " from " + finding.origin;
  const char* lead = ": ";
  const char* unit = " of the weight";
  for (const auto& [part, label] :
       {std::pair(named, "named"), {by_start, "only as fun_…"}, {unresolved, "unresolved"}}) {
    if (part.addresses == 0) continue;
    text += fmt::format("{}{} {} ({:.1f}%{})", std::exchange(lead, ", "), part.addresses, label,
                        100 * part.share, std::exchange(unit, ""));
  }
  return finding.problem.empty() ? text : text + "; " + finding.problem;
}

Symbolication find_symbols(const Document& document, const std::string& path, Symbolizer& symbolizer,
                           const Demangler& demangler) {
  Survey survey(document);
  for (Row number = 0; number < document.group_count(); ++number) {
    for (ThreadGroup group = document.open(number); StackTables & tables : group.stack_tables) {
      StackTables forgotten = std::move(tables);
      survey.add(forgotten);
    }
  }
  return survey.finish(path, symbolizer, demangler);
}

std::vector<std::string> symbol_notes(const Symbolication& symbols, const RemainingNames& remaining_names,
                                      const Summary& summary, const Symbolizer& symbolizer) {
  std::vector<std::string> notes;
  notes.reserve(symbols.libraries.size() + 1);
  for (const LibraryAccount& library : symbols.libraries) notes.push_back(library.note());
  const bool still_raw = !summary.symbolicated && symbols.improved == 0 && remaining_names.addresses;
  if (still_raw && !remaining_names.names && !summary.needs_conversion()) {
    notes.push_back("it holds only addresses, so there is nothing to demangle; " +
                    symbolizer.advice(summary));
  } else if (still_raw || (notes.empty() && remaining_names.addresses_in_use > 0)) {
    notes.push_back("some of its functions are still addresses; " + symbolizer.advice(summary));
  }
  return notes;
}

}  // namespace profilt
