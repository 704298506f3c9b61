#include "symbols/elf/symbol_table.h"

#include <array>
#include <cstring>
#include <iterator>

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
         (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
}

/// Null unless the symbol lies within a section of code. The linker's `_etext` does not.
const GElf_Shdr* code_section_of(const GElf_Sym& symbol, const ElfFile& file) {
  if (symbol.st_shndx >= std::min<std::size_t>(SHN_LORESERVE, file.sections().size())) return nullptr;
  const ElfFile::Section& section = file.sections()[symbol.st_shndx];
  const bool is_code = (section.header.sh_flags & SHF_EXECINSTR) != 0;
  return is_code && section.extent().contains(symbol.st_value) ? &section.header : nullptr;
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
  drop_inner_labels();
}

// A local label without a type is the target of a jump, unless its author gave functions no type either.
// `$x` is the assembler's own mark, and `f.loop` is NASM's spelling of a label within `f`.
void SymbolTable::drop_inner_labels() {
  bool follows_function = false;
  for (auto next = labels_.begin(); next != labels_.end();) {
    const Label& label = next->second;
    const bool is_inner = label.is_local && !label.is_function &&
                          (follows_function || std::strpbrk(label.name, "$.") != nullptr);
    const std::uint64_t reach = std::min(label.section_end, functions_.start_after(next->first));
    follows_function = is_inner ? follows_function : label.is_function;
    next = is_inner ? labels_.erase(next) : std::next(next);
    follows_function &= next != labels_.end() && next->first < reach;
  }
}

void SymbolTable::read(const ElfFile& file, const ElfFile::Section& table, std::vector<Entry>& entries) {
  const ElfFile::Section& names = file.linked_to(table);
  const auto loaded =
      file.is_relocatable() ? file.module_code_offsets() : std::map<std::size_t, std::uint64_t>();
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
    const bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
    const bool is_function = GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE;
    has_local_functions_ |= is_local && is_function;
    if (symbol.st_size == 0) {
      const GElf_Shdr* section = code_section_of(symbol, file);
      if (section == nullptr) continue;
      const Label label{name, start + (section->sh_addr + section->sh_size - symbol.st_value), is_function,
                        is_local};
      Label& known = labels_.try_emplace(start, label).first->second;
      if (!known.is_function && (is_function || (known.is_local && !is_local))) known = label;
      continue;
    }
    const bool alias = is_local && std::string_view(name).find(kLocalAlias) != std::string_view::npos;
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
  return found == labels_.end() ? "" : found->second.name;
}

std::optional<NamedExtent> SymbolTable::find_unsized(std::uint64_t address) const {
  // A program that is all assembly may have had no local function to lose.
  const bool is_whole =
      has_local_functions_ || (functions_.size() == 0 && files_.front()->section(".symtab") != nullptr);
  const auto next = labels_.upper_bound(address);
  if (!is_whole || next == labels_.begin()) return std::nullopt;
  const auto& [start, label] = *std::prev(next);
  const std::uint64_t end = std::min(
      {label.section_end, functions_.start_after(start), next != labels_.end() ? next->first : UINT64_MAX});
  if (address >= end || covers(start)) return std::nullopt;
  return NamedExtent{{start, end - start}, label.name};
}

}  // namespace profilt
