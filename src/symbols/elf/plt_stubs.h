#pragma once

#include <optional>
#include <string>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"

namespace profilt {

/// The stubs through which a binary calls other libraries, on x86-64 and AArch64. No symbol table lists them:
/// each jumps through a slot, and the slot's relocation names the function. Not thread-safe. The file must
/// outlive it.
class PltStubs {
 public:
  struct Stub {
    Extent extent;
    std::string name;  ///< As objdump prints it: NAME@plt.
  };

  explicit PltStubs(const ElfFile& file);

  /// Null if no named stub holds the address.
  [[nodiscard]] const Stub* find(std::uint64_t address);

 private:
  [[nodiscard]] std::vector<Stub> read() const;

  const ElfFile& file_;
  std::vector<const ElfFile::Section*> sections_;
  std::optional<ExtentIndex<Stub>> stubs_;
};

}  // namespace profilt
