#pragma once

#include <gelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace profilt {

/// A mapped ELF file and its identity.
class ElfFile {
 public:
  struct Section {
    GElf_Shdr header;
    Elf_Data* data;
  };

  /// Throws Error unless it is a whole ELF file.
  explicit ElfFile(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Elf* handle() const { return elf_.get(); }
  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }

  /// What a profile's addresses are relative to.
  [[nodiscard]] std::uint64_t base() const { return base_; }

  /// In hexadecimal; empty if the linker wrote none.
  [[nodiscard]] const std::string& build_id() const { return build_id_; }

  /// As samply computes it: from the build id, or else from the first page of code.
  [[nodiscard]] const std::string& breakpad_id() const { return breakpad_id_; }

  /// The name of the separate debug file, or "".
  [[nodiscard]] std::string debug_link() const;
  [[nodiscard]] bool is_debug_file_of(const ElfFile& binary) const;

  /// Nothing unless the section has contents in this file.
  [[nodiscard]] std::optional<Section> section(std::string_view name) const;

 private:
  void check_extent(std::uint64_t size) const;
  void identify();

  std::string path_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::uint64_t base_ = 0;
  std::string build_id_;
  std::string breakpad_id_;
};

}  // namespace profilt
