#include "symbols/elf/dwarf_file.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <array>

#include "os/file.h"
#include "symbols/elf/search_paths.h"
#include "symbols/symbol_source.h"

namespace profilt {
namespace {

constexpr GElf_Word kZstd = 2;  // ELFCOMPRESS_ZSTD, which older headers lack.

constexpr std::array<std::string_view, 9> kSectionsUsed = {
    ".debug_info", ".debug_abbrev",   ".debug_line",   ".debug_line_str",   ".debug_str",
    ".debug_addr", ".debug_rnglists", ".debug_ranges", ".debug_str_offsets"};

/// libdw unpacks sections as it opens a file, and passes over those that it cannot.
void check_unpacked(const ElfFile& file, Dwarf* dwarf) {
  for (std::size_t index = 0; index < file.sections().size(); ++index) {
    const ElfFile::Section& section = file.sections()[index];
    if ((section.header.sh_flags & SHF_COMPRESSED) == 0 || section.bytes().size() < sizeof(Elf32_Chdr) ||
        std::find(kSectionsUsed.begin(), kSectionsUsed.end(), section.name) == kSectionsUsed.end()) {
      continue;
    }
    GElf_Chdr packed;
    if (dwarf != nullptr && gelf_getchdr(elf_getscn(dwarf_getelf(dwarf), index), &packed) == nullptr)
      continue;
    if (section.bytes()[file.header().e_ident[EI_DATA] == ELFDATA2LSB ? 0 : 3] == kZstd) {
      throw Error(
          fmt::format("{} is compressed with zstd, which elfutils {} cannot unpack here; run 'objcopy "
                      "--decompress-debug-sections' on a copy in a --symbol-dir",
                      file.path(), dwfl_version(nullptr)));
    }
    if (dwarf != nullptr) throw Error(fmt::format("{} of {} is damaged", section.name, file.path()));
  }
}

}  // namespace

DwarfFile::DwarfFile(const ElfFile& file, const std::vector<std::string>& directories) : main_(open(file)) {
  attach_shared_entries(file, directories);
}

// libdw gets a descriptor of its own, from which it learns where to look for .dwo files.
DwarfFile::Handle DwarfFile::open(const ElfFile& file) {
  const File source = File::open(file.path(), O_RDONLY);
  if (!file.is_of(source)) throw ChangedMapping(file.path());
  Handle dwarf =
      with_enough_memory([&] { return Handle(dwarf_begin(source.descriptor(), DWARF_C_READ), dwarf_end); });
  check_unpacked(file, dwarf.get());
  // After ELF_C_FDREAD the descriptor may be closed, so a batch does not run out of them.
  if (!dwarf || with_enough_memory([&] { return elf_cntl(dwarf_getelf(dwarf.get()), ELF_C_FDREAD); }) != 0) {
    throw Error(fmt::format("the DWARF of {} is damaged ({})", file.path(), dwarf_errmsg(-1)));
  }
  return dwarf;
}

// Left to itself, libdw would take any file at the linked path, and with it another build's names.
void DwarfFile::attach_shared_entries(const ElfFile& file, const std::vector<std::string>& directories) {
  const char* link = nullptr;
  const void* bytes = nullptr;
  const ssize_t size = dwelf_dwarf_gnu_debugaltlink(handle(), &link, &bytes);
  if (size <= 0) return;
  const std::string id = spell_build_id(bytes, static_cast<std::size_t>(size));
  for (const std::string& path : dwz_file_paths(file, link, id, directories)) {
    if (!is_file(path)) continue;
    const ElfFile candidate(path);
    if (candidate.build_id() != id) continue;
    shared_ = open(candidate);
    dwarf_setalt(handle(), shared_.get());
    return;
  }
  throw Error(
      fmt::format("{} needs the dwz file {} of the same build; put it in a --symbol-dir", file.path(), link));
}

}  // namespace profilt
