#include "passes/naming.h"

#include <future>
#include <unordered_map>

#include "demangle/lean/lean_symbol.h"
#include "format/location.h"
#include "format/name_uses.h"
#include "passes/lean_functions.h"
#include "passes/symbolicate/symbolicate.h"

namespace profilt {
namespace {

/// Marks the strings that name only scripts' functions. A script whose name is also the symbol of a Lean
/// function first gets a copy of its own.
RowMask part_script_names(ThreadGroup& group, const Demangler& demangler) {
  Strings& strings = group.texts->strings;
  NameUses uses;
  for (StackTables& tables : group.stack_tables) {
    const std::vector<Row>& names = tables.funcs.indexes(column::kName);
    const std::vector<double>& scripts = tables.funcs.numbers(column::kIsJs);
    for (Row func = 0; func < names.size(); ++func)
      (scripts[func] == 1 ? uses.by_scripts : uses.by_others).add(names[func]);
  }
  RowMask marked(strings.size());
  std::unordered_map<Row, Row> copies;
  for (Row row = 0; row < marked.size(); ++row) {
    marked[row] = uses.only_by_scripts(row);
    if (uses.by_scripts.has(row) && uses.by_others.has(row) && demangler.reads_as_lean(strings[row]))
      copies[row] = strings.add_new(strings[row]);
  }
  marked.resize(strings.size(), true);
  for (StackTables& tables : group.stack_tables) {
    for (Row func = 0; !copies.empty() && func < tables.funcs.size(); ++func) {
      const auto copy = copies.find(tables.funcs.indexes(column::kName)[func]);
      if (copy != copies.end() && tables.funcs.numbers(column::kIsJs)[func] == 1)
        tables.funcs.edit_indexes(column::kName)[func] = copy->second;
    }
  }
  return marked;
}

bool shows_lean(const Strings& strings, StringTable table) {
  const auto shows = [&](std::string_view entry) { return entry_shows_lean(table, entry); };
  for (Row row = 0; row < strings.size(); ++row) {
    const std::string_view symbol = strings.symbol(row);
    // One that could be C's was kept because it was found to be Lean's.
    if (shows(strings[row]) || (!symbol.empty() && (shows(symbol) || lean::could_be_c(symbol)))) return true;
  }
  return false;
}

}  // namespace

Demangler demangler_for(const Document& document, const SymbolIndex& symbols, const Demangler& demangler) {
  const bool in_symbols = shows_lean(symbols.texts(), StringTable::kNames);
  const auto search = [in_symbols, &document] {
    return in_symbols || document.any_strings([&](const Strings& strings) {
      return shows_lean(strings, document.summary().string_table());
    });
  };
  return demangler.for_profile(
      [answer = std::async(std::launch::deferred, search).share()] { return answer.get(); });
}

bool restore_symbols(Strings& strings, const Demangler& demangler, StringTable table) {
  bool restored = false;
  for (Row row = 0; row < strings.size(); ++row) {
    const std::string_view symbol = strings.symbol(row);
    if (symbol.empty()) continue;
    std::string text;
    const Demangled result = print_entry(demangler, table, symbol, text);
    // --raw prints some of Lean's symbols as they are.
    const bool stays_symbol =
        result == Demangled::kNo && demangler.folds_lean() && entry_shows_lean(table, symbol);
    if (result == Demangled::kNo ? !stays_symbol : text == strings[row]) continue;
    strings.set(row, std::string(symbol));
    restored = true;
  }
  return restored;
}

bool name_functions(ThreadGroup& group, const Naming& naming) {
  if (naming.demangler == nullptr) return false;
  bool changed = naming.symbols != nullptr;
  if (naming.symbols != nullptr) symbolicate(group, *naming.symbols, *naming.demangler);
  if (naming.demangler->wants_symbols())
    changed |= restore_symbols(group.texts->strings, *naming.demangler, StringTable::kNames);
  for (StackTables& tables : group.stack_tables) {
    if (naming.lean_sources != nullptr && !naming.places_last)
      changed |= place_lean_functions(tables, *naming.lean_sources);
  }
  return changed;
}

std::uint64_t demangle_strings(ThreadGroup& group, const Demangler& demangler) {
  Strings& strings = group.texts->strings;
  const RowMask of_scripts = part_script_names(group, demangler);
  const bool keeps = demangler.keeps_symbols() || !group.stack_tables.front().will_be_written;
  std::uint64_t count = 0;
  for (Row row = 0; row < strings.size(); ++row) {
    std::string readable;
    const Demangled result =
        strings.is_exact(row) ? demangler.print(strings[row], readable, of_scripts[row]) : Demangled::kNo;
    if (result == Demangled::kNo) continue;
    strings.set(row, std::move(readable), keeps && result == Demangled::kOneWayOfSeveral ? strings[row] : "");
    ++count;
  }
  return count;
}

}  // namespace profilt
