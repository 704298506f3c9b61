#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <string>
#include <vector>

#include "symbols/elf/dwarf_file.h"
#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"
#include "symbols/elf/symbol_table.h"
#include "symbols/symbol.h"

namespace profilt {

/// Files, lines and inlined calls from DWARF. Not thread-safe. `symbols` must outlive it.
///
/// It keeps its own indexes: dwarf_addrdie needs `.debug_aranges`, which clang leaves out, and
/// dwarf_getscopes walks a whole compilation unit for each address.
class DebugInfo {
 public:
  /// Throws Error, as DwarfFile does.
  DebugInfo(const ElfFile& file, const SymbolTable& symbols, const std::vector<std::string>& directories);

  /// As Symbol::calls, so never empty. What DWARF does not know is left blank. If that is for want of a .dwo
  /// file, `missing_split_file` is set to its name.
  std::vector<Symbol::Call> calls_at(std::uint64_t address, std::string& missing_split_file);

  struct Entry {
    Extent extent;
    Dwarf_Die die;
  };

 private:
  const ExtentIndex<Entry>& functions_of(Dwarf_Die unit);
  const ExtentIndex<Entry>& calls_inlined_in(Dwarf_Die function);
  void remember_symbol(Entry function);
  [[nodiscard]] std::string name_of(Dwarf_Die function) const;

  const SymbolTable& symbols_;
  std::map<const void*, std::string_view> symbol_names_;  // By the entry that all copies of a function share.

  DwarfFile dwarf_;
  ExtentIndex<Entry> units_;
  std::map<const void*, ExtentIndex<Entry>> functions_;  // By unit.
  std::map<const void*, ExtentIndex<Entry>> inlined_;    // By function or inlined call.
};

}  // namespace profilt
