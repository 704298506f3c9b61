#include "symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <span>

#include "os/file.h"

namespace profilt {
namespace {

std::string hex(std::span<const unsigned char> bytes, const char* digits) {
  std::string text;
  for (const unsigned char byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

}  // namespace

ElfFile::ElfFile(const std::string& path) : path_(path) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const File file = File::open(path, O_RDONLY);
  elf_.reset(elf_begin(file.descriptor(), ELF_C_READ_MMAP, nullptr));
  // After ELF_C_FDREAD the descriptor may be closed, so a batch does not run out of them.
  if (!elf_ || gelf_getehdr(handle(), &header_) == nullptr || elf_cntl(handle(), ELF_C_FDREAD) != 0) {
    throw Error(path + " is not an ELF file, or is truncated");
  }
  check_extent(static_cast<std::uint64_t>(file.status().st_size));
  for (int i = header_.e_phnum; i-- > 0;) {
    GElf_Phdr segment;
    if (gelf_getphdr(handle(), i, &segment) != nullptr && segment.p_type == PT_LOAD) base_ = segment.p_vaddr;
  }
  identify();
}

// A truncated file keeps its build id, and libelf takes it for one without sections.
void ElfFile::check_extent(std::uint64_t size) const {
  const auto check = [&](std::uint64_t offset, std::uint64_t length) {
    if (offset > size || length > size - offset) throw Error(path_ + " is truncated");
  };
  check(header_.e_shoff, std::uint64_t{header_.e_shnum} * header_.e_shentsize);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(handle(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type != SHT_NOBITS)
      check(header.sh_offset, header.sh_size);
  }
}

void ElfFile::identify() {
  constexpr std::size_t kPage = 4096;
  std::array<unsigned char, 16> id{};
  const void* note = nullptr;
  if (const ssize_t size = dwelf_elf_gnu_build_id(handle(), &note); size > 0) {
    const std::span bytes(static_cast<const unsigned char*>(note), static_cast<std::size_t>(size));
    build_id_ = hex(bytes, "0123456789abcdef");
    std::copy_n(bytes.begin(), std::min(bytes.size(), id.size()), id.begin());
  } else if (const auto text = section(".text")) {
    const auto* code = static_cast<const unsigned char*>(text->data->d_buf);
    for (std::size_t i = 0; i < std::min(text->data->d_size, kPage); ++i) id[i % id.size()] ^= code[i];
  }
  if (header_.e_ident[EI_DATA] == ELFDATA2LSB) {  // The first three fields of a UUID are numbers.
    std::reverse(&id[0], &id[4]);
    std::swap(id[4], id[5]);
    std::swap(id[6], id[7]);
  }
  breakpad_id_ = hex(id, "0123456789ABCDEF") + '0';
}

std::string ElfFile::debug_link() const {
  GElf_Word crc = 0;
  const char* name = dwelf_elf_gnu_debuglink(handle(), &crc);
  return name != nullptr ? name : "";
}

bool ElfFile::is_debug_file_of(const ElfFile& binary) const {
  if (!binary.build_id_.empty()) return build_id_ == binary.build_id_;
  GElf_Word crc = 0;
  std::size_t size = 0;
  const char* bytes = elf_rawfile(handle(), &size);
  return dwelf_elf_gnu_debuglink(binary.handle(), &crc) != nullptr &&
         crc == crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size);
}

std::optional<ElfFile::Section> ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(handle(), &names) != 0) return std::nullopt;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(handle(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* found = elf_strptr(handle(), names, header.sh_name);
    if (found == nullptr || found != name) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr) return Section{header, data};
  }
  return std::nullopt;
}

}  // namespace profilt
