#include "symbols/elf/symbol_table.h"

#include <array>

#include "symbols/elf/kernel_module.h"

namespace profilt {
namespace {

constexpr std::string_view kLocalAlias = ".localalias";
constexpr std::array<std::string_view, 2> kTables = {".symtab", ".dynsym"};

/// How much of a file is read before its pages are given back.
constexpr std::uintptr_t kBytesBetweenReleases = 2 << 20;
constexpr int kSymbolsBetweenReleases = 1 << 15;

bool is_code(const GElf_Sym& symbol) {
  const int type = GELF_ST_TYPE(symbol.st_info);
  return symbol.st_shndx != SHN_UNDEF && symbol.st_name != 0 &&
         (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && symbol.st_size > 0));
}

}  // namespace

SymbolTable::SymbolTable(std::vector<const ElfFile*> files) : files_(std::move(files)) {
  std::vector<std::pair<const ElfFile*, const ElfFile::Section*>> tables;
  std::size_t most = 0;
  for (const std::string_view name : kTables) {
    for (const ElfFile* file : files_) {
      const ElfFile::Section* table = file->section(name);
      if (table == nullptr) continue;
      tables.emplace_back(file, table);
      most += table->bytes().size() / sizeof(Elf32_Sym);
    }
  }
  std::vector<Entry> entries;
  entries.reserve(most);
  for (const auto& [file, table] : tables) read(*file, *table, entries);
  functions_ = ExtentIndex(std::move(entries));
  is_fetched_.resize(functions_.size());
}

void SymbolTable::read(const ElfFile& file, const ElfFile::Section& table, std::vector<Entry>& entries) {
  const ElfFile::Section& names = file.linked_to(table);
  const auto loaded =
      file.is_relocatable() ? module_code_offsets(file) : std::map<std::size_t, std::uint64_t>();
  const std::uint64_t thumb_bit = file.header().e_machine == EM_ARM ? 1 : 0;
  std::vector<Entry> aliases;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(table.data, i, &symbol) != nullptr; ++i) {
    if ((i + 1) % kSymbolsBetweenReleases == 0) file.release_pages();
    const char* name = is_code(symbol) ? names.string_at(symbol.st_name) : nullptr;
    if (name == nullptr) continue;
    std::uint64_t start = symbol.st_value & ~thumb_bit;
    if (file.is_relocatable()) {
      const auto section = loaded.find(symbol.st_shndx);
      if (section == loaded.end()) continue;
      start += section->second;
    }
    if (symbol.st_size == 0) {
      labels_.try_emplace(start, name);
      continue;
    }
    const bool alias = GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
                       std::string_view(name).find(kLocalAlias) != std::string_view::npos;
    (alias ? aliases : entries).push_back({{start, symbol.st_size}, name});
  }
  entries.insert(entries.end(), aliases.begin(), aliases.end());
  file.release_pages();
}

void SymbolTable::fetch_names(std::span<const std::uint64_t> addresses) {
  std::vector<std::pair<std::uintptr_t, const Entry*>> wanted;
  for (const std::uint64_t address : addresses) {
    const Entry* entry = functions_.find(address);
    if (entry == nullptr || is_fetched_[functions_.position_of(*entry)]) continue;
    is_fetched_[functions_.position_of(*entry)] = true;
    wanted.emplace_back(reinterpret_cast<std::uintptr_t>(entry->name), entry);
  }
  if (wanted.empty()) return;
  std::sort(wanted.begin(), wanted.end());
  std::uintptr_t released = wanted.front().first;
  for (const auto& [place, entry] : wanted) {
    if (place - released > kBytesBetweenReleases) {
      release_pages();
      released = place;
    }
    entry->name = fetched_.emplace_back(entry->name).c_str();
  }
  release_pages();
}

void SymbolTable::release_pages() const {
  for (const ElfFile* file : files_) file->release_pages();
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
