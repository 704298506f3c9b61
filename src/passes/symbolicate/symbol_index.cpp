#include "passes/symbolicate/symbol_index.h"

#include <algorithm>

namespace profilt {

Row SymbolIndex::number_of(const Site& site, const Symbol& symbol, const Symbol::Call& call) {
  const Address start = call.file.empty() ? symbol.start : 0;
  if (!calls_.empty()) {  // Neighbouring addresses are mostly in one function.
    const Function& last = functions_[calls_.back().function];
    if (last.library == site.library && last.start == start && text(last.name) == call.function &&
        text(last.file) == call.file)
      return calls_.back().function;
  }
  const Function function{site.library, start, texts_.add(call.function),
                          call.file.empty() ? kNone : texts_.add(call.file)};
  const Row number =
      function_numbers_.try_emplace(function_numbers_.end(), function, functions_.size())->second;
  if (number == functions_.size()) functions_.push_back(function);
  return number;
}

const SymbolIndex::Entry& SymbolIndex::add(const Site& site, const Symbol& symbol) {
  const auto first_call = static_cast<Row>(calls_.size());
  for (const Symbol::Call& call : symbol.calls) calls_.push_back({number_of(site, symbol, call), call.line});
  keys_.push_back(site.key());
  return entries_.emplace_back(Entry{symbol.start, symbol.size, detail_of(symbol), symbol.corrected,
                                     first_call, static_cast<Row>(symbol.calls.size())});
}

const SymbolIndex::Entry* SymbolIndex::find(const Site& site) const {
  const auto found = std::lower_bound(keys_.begin(), keys_.end(), site.key());
  return found != keys_.end() && *found == site.key()
             ? &entries_[static_cast<std::size_t>(found - keys_.begin())]
             : nullptr;
}

bool SymbolIndex::improves(const Entry& entry, Detail known, std::string_view name,
                           const Demangler& demangler) const {
  if (entry.detail > known || !entry.corrected) return entry.detail > known;
  const std::string& symbol = text(function(calls(entry).front().function).name);
  std::string readable;
  return name != symbol && !(demangler.append(symbol, readable) && name == readable);
}

}  // namespace profilt
