#pragma once

#include "demangle/demangler.h"
#include "format/document.h"
#include "passes/symbolicate/symbol_index.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// How new names and places are found. Without a demangler, they stay as they are.
struct Naming {
  const Demangler* demangler = nullptr;
  const SymbolIndex* symbols = nullptr;  ///< Null if they improve nothing.
  lean::Sources* lean_sources = nullptr;
  bool places_last =
      false;  ///< Lean's files are given only after selecting, which sees them only if an edit would.
};

/// One that takes a symbol that could be C's for Lean's only if `document`, which must outlive it, or
/// `symbols` show Lean. The strings are searched when the first such symbol is met.
Demangler demangler_for(const Document& document, const SymbolIndex& symbols, const Demangler& demangler);

/// Puts back the kept symbols that `demangler` would print otherwise than they are now. Returns whether there
/// were any.
bool restore_symbols(Strings& strings, const Demangler& demangler, StringTable table);

/// The passes that give functions their symbols and places, which edits and views share. Nothing is demangled
/// yet. Returns whether a reader would see a change.
bool name_functions(ThreadGroup& group, const Naming& naming);

/// Returns how many strings changed. It comes before equal rows are merged, since different symbols may print
/// alike.
std::uint64_t demangle_strings(ThreadGroup& group, const Demangler& demangler);

}  // namespace profilt
