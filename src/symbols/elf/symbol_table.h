#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"

namespace profilt {

struct NamedExtent {
  Extent extent;
  std::string_view name;
};

/// The functions of `.symtab` and `.dynsym`. Not thread-safe. The files must outlive it.
class SymbolTable {
 public:
  /// The files describe one binary. Where they name a function differently, earlier ones are preferred.
  explicit SymbolTable(std::vector<const ElfFile*> files);

  /// Only a function whose own extent holds the address, never a neighbour.
  [[nodiscard]] std::optional<NamedExtent> find(std::uint64_t address) const;

  /// Whether `find` would succeed. Reads no name.
  [[nodiscard]] bool covers(std::uint64_t address) const { return functions_.find(address) != nullptr; }

  /// The name of a function at exactly `address` that has no size, as hand-written ones may not. Or "".
  [[nodiscard]] std::string_view label_at(std::uint64_t address) const;

  /// Such a function, taken to reach up to the next symbol. Nothing if that one may have been stripped.
  [[nodiscard]] std::optional<NamedExtent> find_unsized(std::uint64_t address) const;

  /// Copies the names that `find` will need for `addresses`, in one pass over the files. A large library has
  /// 20 MB of names, and reading them in any other order would keep them all in memory.
  void fetch_names(std::span<const std::uint64_t> addresses);

 private:
  struct Entry {
    Extent extent;
    mutable const char* name;  // Into a file, until it is fetched.
  };

  struct Label {
    const char* name;
    std::uint64_t section_end;
    bool is_function;  // Otherwise it has no type.
    bool is_local;
  };

  void drop_inner_labels();
  void read(const ElfFile& file, const ElfFile::Section& table, std::vector<Entry>& entries);
  void release_pages() const;

  std::vector<const ElfFile*> files_;
  ExtentIndex<Entry> functions_;
  std::vector<bool> is_fetched_;  // By position in `functions_`.
  std::deque<std::string> fetched_;
  std::map<std::uint64_t, Label> labels_;
  bool has_local_functions_ = false;
};

}  // namespace profilt
