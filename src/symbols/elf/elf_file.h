#pragma once

#include <gelf.h>

#include <cerrno>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/mapping.h"
#include "symbols/elf/extents.h"

namespace profilt {

/// An ELF file, its headers and its identity. It holds no descriptor, and threads may share it.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    GElf_Shdr header{};
    Elf_Data* data = nullptr;  ///< Null unless it has contents in this file.

    [[nodiscard]] Extent extent() const { return {header.sh_addr, header.sh_size}; }
    [[nodiscard]] std::span<const std::uint8_t> bytes() const;

    /// For a string table. Null if no whole string starts there.
    [[nodiscard]] const char* string_at(std::uint64_t offset) const;
  };

  /// Maps the file. Throws Error unless it is a whole ELF file.
  explicit ElfFile(std::string path);

  /// Likewise for one that is only in memory. `name` stands for its path.
  ElfFile(std::string name, std::string image);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }

  /// The loadable ones.
  [[nodiscard]] const std::vector<GElf_Phdr>& segments() const { return segments_; }

  /// What a profile's addresses are relative to.
  [[nodiscard]] std::uint64_t base() const { return segments_.empty() ? 0 : segments_.front().p_vaddr; }

  /// A kernel module is not linked yet: each of its sections counts from 0.
  [[nodiscard]] bool is_relocatable() const { return header_.e_type == ET_REL; }

  /// How far from such a module's start Linux loads each section of code, by the section's index. Sections
  /// whose place the file does not settle are left out.
  [[nodiscard]] std::map<std::size_t, std::uint64_t> module_code_offsets() const;

  /// In hexadecimal; empty if the linker wrote none.
  [[nodiscard]] const std::string& build_id() const { return build_id_; }

  /// As samply computes it: from the build id, or else from the first page of code.
  [[nodiscard]] const std::string& breakpad_id() const { return breakpad_id_; }

  /// The name of the separate debug file, or "".
  [[nodiscard]] const std::string& debug_link() const { return debug_link_; }
  [[nodiscard]] bool is_debug_file_of(const ElfFile& binary) const;
  [[nodiscard]] bool has_dwarf() const;

  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }

  /// Null unless the section has contents in this file.
  [[nodiscard]] const Section* section(std::string_view name) const;

  /// The section that `sh_link` names, or an empty one.
  [[nodiscard]] const Section& linked_to(const Section& section) const;

  /// As Mapping's.
  [[nodiscard]] bool is_of(const File& file) const { return mapping_ && mapping_->is_of(file); }
  void release_pages() const;
  void check_not_modified() const;

 private:
  void read_headers();
  void read_sections();
  void identify();

  std::string path_;
  std::string image_;
  std::optional<Mapping> mapping_;
  std::span<char> bytes_;  // One of the two above.
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::vector<GElf_Phdr> segments_;
  std::vector<Section> sections_;
  std::string build_id_;
  std::string breakpad_id_;
  std::string debug_link_;
  GElf_Word debug_link_crc_ = 0;
  mutable std::once_flag crc_known_;
  mutable GElf_Word crc_ = 0;
};

/// MiniDebugInfo: the symbols that Fedora and its kin leave in a stripped binary. Null if it has none.
/// Throws Error if they are damaged.
std::unique_ptr<ElfFile> read_mini_debug_info(const ElfFile& binary);

/// The library that the running kernel maps into every process, or null.
std::unique_ptr<ElfFile> read_own_vdso();

/// Returns `work()`. elfutils takes what it has no memory for as missing or damaged, so this throws
/// std::bad_alloc if an allocation failed meanwhile.
template <typename Work>
auto with_enough_memory(Work work) {
  errno = 0;
  auto result = work();
  if (errno == ENOMEM) throw std::bad_alloc();
  return result;
}

/// A build id as ElfFile spells it.
std::string spell_build_id(const void* bytes, std::size_t size);

}  // namespace profilt
