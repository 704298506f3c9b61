#include "passes/symbolicate/symbolicate.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "json/spelling.h"
#include "passes/symbolicate/inline_stacks.h"
#include "passes/symbolicate/sites.h"

namespace profilt {
namespace {

/// A name in a file is one function, inlined or not. With no file, only the symbol's start tells two apart.
std::string function_key(Row library, Address start, std::string_view name, std::string_view file) {
  const std::array<Row, 2> place{library, file.empty() ? start : 0};
  std::string key(reinterpret_cast<const char*>(place.data()), sizeof place);
  return key.append(name).append(1, '\0').append(file);
}

class ScopeSymbolicator {
 public:
  ScopeSymbolicator(Scope& scope, SourceFiles& files, const Demangler& demangler)
      : scope_(scope), files_(files), demangler_(demangler) {}

  void run(const Lookups& lookups) {
    const std::vector<Site> sites = sites_of(scope_);
    std::vector<std::pair<Row, const Symbol*>> better;
    for (Row row = 0; row < sites.size(); ++row) {
      const Site& site = sites[row];
      const auto lookup = site.inlined ? lookups.end() : lookups.find(site.library);
      if (lookup == lookups.end()) continue;
      const auto symbol = lookup->second.symbols.find(site.address);
      if (symbol == lookup->second.symbols.end()) continue;
      if (improves(symbol->second, site.detail, site.function.name, demangler_))
        better.emplace_back(row, &symbol->second);
    }
    if (better.empty()) return;
    remember_earlier_run(sites);

    const Row old_funcs = scope_.funcs.size();
    std::vector<Inlining> inlinings(sites.size());
    std::unordered_set<std::uint64_t> replaced;
    for (const auto& [row, symbol] : better) {
      inlinings[row] = resolve(row, sites[row].library, *symbol);
      if (sites[row].detail.place > Detail::kLine) replaced.insert(sites[row].key());
    }
    for (Row row = 0; row < sites.size(); ++row)
      inlinings[row].superseded = sites[row].inlined && replaced.contains(sites[row].key());
    if (std::any_of(inlinings.begin(), inlinings.end(),
                    [](const Inlining& each) { return each.count > 0 || each.superseded; })) {
      expand_stacks(scope_, inlinings);
    }
    if (!earlier_.empty()) disown_files(old_funcs);
  }

 private:
  struct Native {
    Row row = kNone;
    bool current = false;
  };

  void remember_earlier_run(const std::vector<Site>& sites) {
    const std::vector<Row>& natives = scope_.frames.indexes("nativeSymbol");
    const std::vector<Row>& funcs = scope_.frames.indexes("func");
    const std::vector<double>& starts = scope_.natives.numbers("address");
    for (Row row = 0; row < sites.size(); ++row) {
      const Site& site = sites[row];
      if (site.detail.name == Detail::kAddress || natives[row] == kNone) continue;
      const double start = starts[natives[row]];
      const Site symbol{site.library, start >= 0 && start <= UINT32_MAX ? static_cast<Address>(start) : 0};
      natives_.try_emplace(symbol.key(), Native{natives[row]});
      earlier_.try_emplace(function_key(site.library, symbol.address, site.function.name, site.function.file),
                           funcs[row]);
    }
  }

  Inlining resolve(Row frame, Row library, const Symbol& symbol) {
    Table& frames = scope_.frames;
    const Row model = frames.indexes("func")[frame];
    const Row native = native_symbol(library, symbol);
    frames.edit_indexes("nativeSymbol")[frame] = native;
    const Inlining inlining{frames.size(), static_cast<Row>(symbol.calls.size() - 1)};
    for (Row depth = 0; depth < symbol.calls.size(); ++depth) {
      const Symbol::Call& call = symbol.calls[depth];
      const Row row = depth == 0 ? frame : frames.add_row(frame);
      frames.edit_indexes("func")[row] = function(model, library, symbol.start, call);
      if (call.line != 0 || frames.numbers("line")[row] > 0)
        frames.edit_numbers("line")[row] = call.line != 0 ? call.line : json::kNull;
      if (depth > 0) frames.edit_numbers("inlineDepth")[row] = depth;
    }
    return inlining;
  }

  Row native_symbol(Row library, const Symbol& symbol) {
    Table& natives = scope_.natives;
    Native& native = natives_[Site{library, symbol.start}.key()];
    if (std::exchange(native.current, true)) return native.row;
    if (native.row == kNone && natives.has("address")) native.row = natives.add_row();
    if (native.row == kNone) return kNone;
    natives.edit_indexes("libIndex")[native.row] = library;
    natives.edit_numbers("address")[native.row] = symbol.start;
    natives.edit_indexes("name")[native.row] = scope_.strings().add(symbol.calls.front().function);
    natives.edit_numbers("functionSize")[native.row] = symbol.size ? *symbol.size : json::kNull;
    return native.row;
  }

  Row function(Row model, Row library, Address start, const Symbol::Call& call) {
    const auto [found, fresh] =
        functions_.try_emplace(function_key(library, start, call.function, call.file), kNone);
    Row& func = found->second;
    if (!fresh) return func;
    // An earlier run may have named other addresses of it, and demangled the name since.
    std::string readable;
    auto earlier = earlier_.find(found->first);
    if (earlier == earlier_.end() && !earlier_.empty() && demangler_.append(call.function, readable)) {
      earlier = earlier_.find(function_key(library, start, readable, call.file));
    }
    if (earlier != earlier_.end() && taken_.insert(earlier->second).second) return func = earlier->second;

    func = scope_.funcs.add_row(model);
    scope_.funcs.edit_indexes("name")[func] = scope_.strings().add(call.function);
    files_.set(scope_.funcs, func, call.file);
    return func;
  }

  /// The viewer asks for a source through the first function that names the file, and gives up if that has no
  /// frame.
  void disown_files(Row old_funcs) {
    RowMask used(scope_.funcs.size());
    for (const Row func : scope_.frames.indexes("func")) used[func] = true;
    for (Row func = 0; func < old_funcs; ++func) {
      if (!used[func]) files_.set(scope_.funcs, func, "");
    }
  }

  Scope& scope_;
  SourceFiles& files_;
  const Demangler& demangler_;
  std::unordered_map<std::uint64_t, Native> natives_;
  std::unordered_map<std::string, Row> functions_;
  std::unordered_map<std::string, Row> earlier_;
  std::unordered_set<Row>
      taken_;  // Of the earlier ones: two symbols that print alike are still two functions.
};

}  // namespace

void symbolicate(Group& group, const Lookups& lookups, const Demangler& demangler) {
  SourceFiles files(*group.texts);
  for (Scope& scope : group.scopes) ScopeSymbolicator(scope, files, demangler).run(lookups);
}

}  // namespace profilt
