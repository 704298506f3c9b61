#include "passes/symbolicate/symbol_index.h"

namespace profilt {

Row SymbolIndex::number_of(const std::string& text) {
  if (const auto known = text_numbers_.find(text); known != text_numbers_.end()) return known->second;
  const auto number = static_cast<Row>(texts_.size());
  text_numbers_.emplace(texts_.emplace_back(text), number);
  return number;
}

const SymbolIndex::Entry& SymbolIndex::add(const Site& site, const Symbol& symbol) {
  const auto first_call = static_cast<Row>(calls_.size());
  for (const Symbol::Call& call : symbol.calls) {
    const bool has_file = !call.file.empty();
    const Function function{site.library, has_file ? 0 : symbol.start, number_of(call.function),
                            has_file ? number_of(call.file) : kNone};
    const Row number =
        function_numbers_.try_emplace(function_numbers_.end(), function, functions_.size())->second;
    if (number == functions_.size()) functions_.push_back(function);
    calls_.push_back({number, call.line});
  }
  return entries_[site.key()] = {symbol.start,     symbol.size, detail_of(symbol),
                                 symbol.corrected, first_call,  static_cast<Row>(symbol.calls.size())};
}

const SymbolIndex::Entry* SymbolIndex::find(const Site& site) const {
  const auto found = entries_.find(site.key());
  return found != entries_.end() ? &found->second : nullptr;
}

const std::string& SymbolIndex::text(Row number) const {
  static const std::string none;
  return number == kNone ? none : texts_[number];
}

bool SymbolIndex::improves(const Entry& entry, Detail known, std::string_view name,
                           const Demangler& demangler) const {
  if (entry.detail > known || !entry.corrected) return entry.detail > known;
  const std::string& symbol = text(function(calls(entry).front().function).name);
  std::string readable;
  return name != symbol && !(demangler.append(symbol, readable) && name == readable);
}

}  // namespace profilt
