#pragma once

#include <elfutils/libdw.h>

#include <memory>
#include <string>
#include <vector>

#include "symbols/elf/elf_file.h"

namespace profilt {

/// A file's DWARF, opened together with the file that dwz moved its shared entries to.
class DwarfFile {
 public:
  /// The dwz file is also looked for in `directories`. Throws Error, with the cause, unless all can be read.
  DwarfFile(const ElfFile& file, const std::vector<std::string>& directories);

  [[nodiscard]] Dwarf* handle() const { return main_.get(); }

 private:
  using Handle = std::unique_ptr<Dwarf, int (*)(Dwarf*)>;

  static Handle open(const ElfFile& file);
  void attach_shared_entries(const ElfFile& file, const std::vector<std::string>& directories);

  Handle shared_{nullptr, dwarf_end};
  Handle main_;
};

}  // namespace profilt
