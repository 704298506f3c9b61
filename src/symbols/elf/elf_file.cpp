#include "symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "format/recorded.h"

namespace profilt {

std::string spell_build_id(const void* bytes, std::size_t size) {
  const auto* first = static_cast<const std::uint8_t*>(bytes);
  return fmt::format("{:02x}", fmt::join(first, first + size, ""));
}

std::span<const std::uint8_t> ElfFile::Section::bytes() const {
  if (data == nullptr) return {};
  return {static_cast<const std::uint8_t*>(data->d_buf), data->d_size};
}

const char* ElfFile::Section::string_at(std::uint64_t offset) const {
  const auto text = bytes();
  return offset < text.size() && text.back() == 0 ? reinterpret_cast<const char*>(&text[offset]) : nullptr;
}

ElfFile::ElfFile(std::string path) : path_(std::move(path)), mapping_(path_), bytes_(mapping_->bytes()) {
  read_headers();
}

ElfFile::ElfFile(std::string name, std::string image)
    : path_(std::move(name)), image_(std::move(image)), bytes_(image_) {
  read_headers();
}

// libelf fills its caches without a lock, so everything is taken from it now.
void ElfFile::read_headers() {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_.reset(with_enough_memory([&] { return elf_memory(bytes_.data(), bytes_.size()); }));
  if (!elf_ || gelf_getehdr(elf_.get(), &header_) == nullptr) {
    throw Error(path_ + " is not an ELF file, or is truncated");
  }
  read_sections();
  for (int i = 0; i < header_.e_phnum; ++i) {
    GElf_Phdr segment;
    if (gelf_getphdr(elf_.get(), i, &segment) != nullptr && segment.p_type == PT_LOAD)
      segments_.push_back(segment);
  }
  if (const char* name = dwelf_elf_gnu_debuglink(elf_.get(), &debug_link_crc_)) debug_link_ = name;
  identify();
}

void ElfFile::read_sections() {
  // A truncated file keeps its build id, and libelf takes it for one without sections.
  const auto check = [&](std::uint64_t offset, std::uint64_t length) {
    if (offset > bytes_.size() || length > bytes_.size() - offset) throw Error(path_ + " is truncated");
  };
  check(header_.e_shoff, std::uint64_t{header_.e_shnum} * header_.e_shentsize);
  sections_.emplace_back();
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(elf_.get(), next)) != nullptr;) {
    Section& section = sections_.emplace_back();
    if (gelf_getshdr(next, &section.header) == nullptr || section.header.sh_type == SHT_NOBITS) continue;
    check(section.header.sh_offset, section.header.sh_size);
    if (Elf_Data* data = elf_getdata(next, nullptr); data != nullptr && data->d_buf != nullptr)
      section.data = data;
  }
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf_.get(), &names) != 0 || names >= sections_.size()) return;
  for (Section& section : sections_) {
    if (const char* name = sections_[names].string_at(section.header.sh_name)) section.name = name;
  }
}

void ElfFile::identify() {
  constexpr std::size_t kPage = 4096;
  std::array<std::uint8_t, 16> hash{};
  const void* note = nullptr;
  if (const ssize_t size = dwelf_elf_gnu_build_id(elf_.get(), &note); size > 0) {
    build_id_ = spell_build_id(note, static_cast<std::size_t>(size));
  } else if (const Section* text = section(".text")) {
    const auto code = text->bytes();
    for (std::size_t i = 0; i < std::min(code.size(), kPage); ++i) hash[i % hash.size()] ^= code[i];
  }
  breakpad_id_ = breakpad_id_of(build_id_.empty() ? spell_build_id(hash.data(), hash.size()) : build_id_,
                                header_.e_ident[EI_DATA] == ELFDATA2LSB);
}

// Code comes first, in the order of the section headers. What runs only at start-up gets memory of its own.
std::map<std::size_t, std::uint64_t> ElfFile::module_code_offsets() const {
  constexpr GElf_Xword kCode = SHF_ALLOC | SHF_EXECINSTR;
  std::map<std::size_t, std::uint64_t> offsets;
  std::uint64_t next = 0;
  for (std::size_t index = 0; index < sections_.size(); ++index) {
    const auto& [name, section, data] = sections_[index];
    if ((section.sh_flags & kCode) != kCode || name.starts_with(".init")) continue;
    // The kernel sizes the first two itself, and keeps the third only if it can unload modules.
    if (name == ".plt" || name == ".text.ftrace_trampoline" || name.starts_with(".exit")) break;
    const std::uint64_t alignment = std::max<std::uint64_t>(section.sh_addralign, 1);
    offsets[index] = (next + alignment - 1) / alignment * alignment;
    next = offsets[index] + section.sh_size;
  }
  return offsets;
}

bool ElfFile::is_debug_file_of(const ElfFile& binary) const {
  if (!binary.build_id_.empty()) return build_id_ == binary.build_id_;
  if (binary.debug_link_.empty()) return false;
  std::call_once(crc_known_, [this] {
    crc_ = static_cast<GElf_Word>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes_.data()), bytes_.size()));
    release_pages();
  });
  return crc_ == binary.debug_link_crc_;
}

bool ElfFile::has_dwarf() const {
  return section(".debug_info") != nullptr || section(".zdebug_info") != nullptr;
}

const ElfFile::Section* ElfFile::section(std::string_view name) const {
  const auto found = std::find_if(sections_.begin(), sections_.end(), [&](const Section& section) {
    return section.data != nullptr && section.name == name;
  });
  return found != sections_.end() ? &*found : nullptr;
}

const ElfFile::Section& ElfFile::linked_to(const Section& section) const {
  return sections_[section.header.sh_link < sections_.size() ? section.header.sh_link : 0];
}

void ElfFile::release_pages() const {
  if (mapping_) mapping_->release_pages();
}

void ElfFile::check_not_modified() const {
  if (mapping_) mapping_->check_not_modified();
}

}  // namespace profilt
