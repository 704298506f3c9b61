#include "symbols/elf/symbol_table.h"

namespace profilt {
namespace {

constexpr std::string_view kLocalAlias = ".localalias";

}  // namespace

SymbolTable::SymbolTable(const ElfFile& binary, const ElfFile* debug_file) {
  std::vector<Entry> entries;
  if (debug_file != nullptr) read(*debug_file, ".symtab", entries);
  read(binary, ".symtab", entries);
  std::stable_partition(entries.begin(), entries.end(), [](const Entry& entry) {
    return std::string_view(entry.name).find(kLocalAlias) == std::string_view::npos;
  });
  read(binary, ".dynsym", entries);
  functions_ = ExtentIndex(std::move(entries));
}

void SymbolTable::read(const ElfFile& file, std::string_view table, std::vector<Entry>& entries) {
  const auto section = file.section(table);
  if (!section) return;
  const std::uint64_t thumb_bit = file.header().e_machine == EM_ARM ? 1 : 0;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(section->data, i, &symbol) != nullptr; ++i) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    const bool code = type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && symbol.st_size > 0);
    if (!code || symbol.st_shndx == SHN_UNDEF || symbol.st_name == 0) continue;
    const char* name = elf_strptr(file.handle(), section->header.sh_link, symbol.st_name);
    if (name == nullptr) continue;
    const std::uint64_t start = symbol.st_value & ~thumb_bit;
    if (symbol.st_size > 0) {
      entries.push_back({{start, symbol.st_size}, name});
    } else {
      labels_.try_emplace(start, name);
    }
  }
}

std::optional<NamedExtent> SymbolTable::find(std::uint64_t address) const {
  const Entry* entry = functions_.find(address);
  if (entry == nullptr) return std::nullopt;
  const std::string_view name = entry->name;
  return NamedExtent{entry->extent, name.substr(0, name.find(kLocalAlias))};
}

std::string_view SymbolTable::label_at(std::uint64_t address) const {
  const auto found = labels_.find(address);
  return found == labels_.end() ? "" : found->second;
}

}  // namespace profilt
