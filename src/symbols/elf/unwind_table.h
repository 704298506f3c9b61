#pragma once

#include <map>
#include <optional>

#include "symbols/elf/elf_file.h"
#include "symbols/elf/extents.h"

namespace profilt {

/// Where functions start and end according to `.eh_frame`, which stripping leaves in place. Not thread-safe.
/// The file must outlive it.
class UnwindTable {
 public:
  explicit UnwindTable(const ElfFile& file);

  [[nodiscard]] std::optional<Extent> find(std::uint64_t address);

 private:
  struct Entry {
    Extent extent;
  };

  /// These take and give offsets into `.eh_frame`.
  [[nodiscard]] std::optional<std::uint64_t> last_entry_before(std::uint64_t address) const;
  [[nodiscard]] std::optional<Extent> read_entry(std::uint64_t offset, std::uint64_t& next) const;

  [[nodiscard]] ExtentIndex<Entry> read_all() const;

  const ElfFile& file_;
  const ElfFile::Section* entries_;
  const ElfFile::Section* sorted_;  // The linker's index of the entries; a static program may have none.
  std::map<std::uint64_t, std::optional<Extent>> read_;
  std::optional<ExtentIndex<Entry>> all_;
};

}  // namespace profilt
