#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"

namespace profilt {

struct NamedExtent {
  Extent extent;
  std::string_view name;
};

/// The functions of `.symtab` and `.dynsym`. The files must outlive it.
class SymbolTable {
 public:
  SymbolTable(const ElfFile& binary, const ElfFile* debug_file);

  /// Only a function whose own extent holds the address, never a neighbour.
  [[nodiscard]] std::optional<NamedExtent> find(std::uint64_t address) const;

  /// The name of a function at exactly `address` that has no size, as hand-written ones may not. Or "".
  [[nodiscard]] std::string_view label_at(std::uint64_t address) const;

 private:
  /// The name is not measured until it is wanted: a large library has 20 MB of them.
  struct Entry {
    Extent extent;
    const char* name;
  };

  void read(const ElfFile& file, std::string_view table, std::vector<Entry>& entries);

  ExtentIndex<Entry> functions_;
  std::map<std::uint64_t, const char*> labels_;
};

}  // namespace profilt
