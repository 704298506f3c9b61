#pragma once

#include <optional>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"

namespace profilt {

/// Where functions start and end according to `.eh_frame`, which stripping leaves in place.
class UnwindTable {
 public:
  explicit UnwindTable(const ElfFile& file);

  [[nodiscard]] std::optional<Extent> find(std::uint64_t address) const;

 private:
  struct Entry {
    Extent extent;
  };

  ExtentIndex<Entry> functions_;
};

}  // namespace profilt
