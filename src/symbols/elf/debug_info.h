#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <memory>
#include <vector>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"
#include "symbols/elf/symbol_table.h"
#include "symbols/symbol.h"

namespace profilt {

/// Files, lines and inlined calls from DWARF. Not thread-safe. Its arguments must outlive it.
///
/// It keeps its own indexes: dwarf_addrdie needs `.debug_aranges`, which clang leaves out, and
/// dwarf_getscopes walks a whole compilation unit for each address.
class DebugInfo {
 public:
  DebugInfo(const ElfFile& file, const SymbolTable& symbols);

  /// As Symbol::calls, so never empty. What DWARF does not know is left blank.
  std::vector<Symbol::Call> calls_at(std::uint64_t address);

  struct Entry {
    Extent extent;
    Dwarf_Die die;
  };

 private:
  const ExtentIndex<Entry>& functions_of(Dwarf_Die unit);
  void remember_symbol(const Entry& function);
  [[nodiscard]] std::string name_of(Dwarf_Die function) const;

  const SymbolTable& symbols_;
  std::map<const void*, std::string_view> symbol_names_;  // By the entry that all copies of a function share.

  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  ExtentIndex<Entry> units_;
  std::map<const void*, ExtentIndex<Entry>> functions_;
};

}  // namespace profilt
