// libdw splits the section into entries, but does not reveal the range of addresses that an entry covers.

#include "symbols/elf/unwind_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <array>

namespace profilt {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::uint8_t kFormatBits = 0x0f;

/// How every linker starts `.eh_frame_hdr`. Two numbers follow, and then a pair for each function, in order:
/// where it starts, and where its entry is, both counted from this section.
constexpr std::array<std::uint8_t, 4> kIndexHeader = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                                      DW_EH_PE_datarel | DW_EH_PE_sdata4};
constexpr std::size_t kFirstPair = 12;
constexpr std::size_t kPairSize = 8;

/// Each entry that is read brings in 64 kB of the file.
constexpr std::size_t kEntriesBetweenReleases = 64;

const ElfFile::Section* usable_index(const ElfFile& file) {
  const ElfFile::Section* index = file.section(".eh_frame_hdr");
  const bool usable = index != nullptr && index->bytes().size() >= kFirstPair &&
                      std::equal(kIndexHeader.begin(), kIndexHeader.end(), index->bytes().begin());
  return usable ? index : nullptr;
}

/// Takes a fixed-size number from the front of `bytes`. No toolchain uses the other formats for these fields.
std::optional<std::uint64_t> take_number(Bytes& bytes, std::uint8_t encoding, const GElf_Ehdr& header) {
  const int width = encoding & 7;
  const std::size_t pointer = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  const std::size_t size = width == DW_EH_PE_absptr ? pointer : std::size_t{1} << (width - 1);
  if (size < 2 || size > 8 || size > bytes.size()) return std::nullopt;
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i)
    value = value << 8 | bytes[header.e_ident[EI_DATA] == ELFDATA2MSB ? i : size - 1 - i];
  bytes = bytes.subspan(size);
  const std::uint64_t sign = (encoding & DW_EH_PE_signed) != 0 ? std::uint64_t{1} << (8 * size - 1) : 0;
  return (value ^ sign) - sign;
}

/// How the entries that belong to `cie` write addresses.
std::uint8_t address_encoding(const Dwarf_CIE& cie, const GElf_Ehdr& header) {
  Bytes data(cie.augmentation_data, cie.augmentation_data_size);
  for (const char letter : std::string_view(cie.augmentation)) {
    if (letter != 'R' && letter != 'L' && letter != 'P') continue;
    if (data.empty()) return DW_EH_PE_omit;
    const std::uint8_t encoding = data.front();
    data = data.subspan(1);
    if (letter == 'R') return encoding;
    if (letter == 'P' && !take_number(data, encoding, header)) return DW_EH_PE_omit;
  }
  return DW_EH_PE_absptr;
}

std::optional<Extent> extent_of(const Dwarf_FDE& fde, std::uint8_t encoding, const ElfFile::Section& section,
                                const GElf_Ehdr& header) {
  Bytes fields(fde.start, fde.end);
  const auto start = take_number(fields, encoding, header);
  const auto size = take_number(fields, encoding, header);
  const int origin = encoding & ~kFormatBits;
  if (!start || !size || (origin != DW_EH_PE_absptr && origin != DW_EH_PE_pcrel)) return std::nullopt;
  const std::uint64_t here =
      section.header.sh_addr +
      static_cast<std::uint64_t>(fde.start - static_cast<std::uint8_t*>(section.data->d_buf));
  return Extent{*start + (origin == DW_EH_PE_pcrel ? here : 0), *size};
}

}  // namespace

UnwindTable::UnwindTable(const ElfFile& file)
    : file_(file),
      entries_(file.is_relocatable() ? nullptr : file.section(".eh_frame")),
      sorted_(usable_index(file)) {}

std::optional<Extent> UnwindTable::find(std::uint64_t address) {
  if (entries_ == nullptr) return std::nullopt;
  if (sorted_ == nullptr) {
    if (!all_) all_ = read_all();
    const Entry* entry = all_->find(address);
    return entry != nullptr ? std::optional(entry->extent) : std::nullopt;
  }
  const std::optional<std::uint64_t> offset = last_entry_before(address);
  if (!offset) return std::nullopt;
  const auto [found, fresh] = read_.try_emplace(*offset);
  std::optional<Extent>& extent = found->second;
  if (fresh) {
    std::uint64_t next = 0;
    extent = read_entry(*offset, next);
    if (read_.size() % kEntriesBetweenReleases == 0) file_.release_pages();
  }
  return extent && extent->contains(address) ? extent : std::nullopt;
}

std::optional<std::uint64_t> UnwindTable::last_entry_before(std::uint64_t address) const {
  const auto number_at = [&](std::size_t at) {
    Bytes field = sorted_->bytes().subspan(at);
    return take_number(field, DW_EH_PE_sdata4, file_.header()).value_or(0);
  };
  const std::uint64_t origin = sorted_->header.sh_addr;
  std::size_t low = 0;
  std::size_t high =
      std::min<std::uint64_t>(number_at(kFirstPair - 4), (sorted_->bytes().size() - kFirstPair) / kPairSize);
  while (low < high) {
    const std::size_t middle = std::midpoint(low, high);
    if (origin + number_at(kFirstPair + middle * kPairSize) <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low == 0) return std::nullopt;
  return origin + number_at(kFirstPair + low * kPairSize - 4) - entries_->header.sh_addr;
}

/// Leaves `next` alone if the section ends at `offset`.
std::optional<Extent> UnwindTable::read_entry(std::uint64_t offset, std::uint64_t& next) const {
  const auto read = [&](Dwarf_Off at, Dwarf_Off& after, Dwarf_CFI_Entry& entry) {
    return at < entries_->bytes().size() &&
           dwarf_next_cfi(file_.header().e_ident, entries_->data, true, at, &after, &entry) == 0;
  };
  Dwarf_CFI_Entry entry;
  Dwarf_CFI_Entry common;
  Dwarf_Off after = 0;
  if (!read(offset, after, entry)) return std::nullopt;
  next = after;
  if (entry.CIE_id == DW_CIE_ID_64 || !read(entry.fde.CIE_pointer, after, common) ||
      common.CIE_id != DW_CIE_ID_64) {
    return std::nullopt;
  }
  return extent_of(entry.fde, address_encoding(common.cie, file_.header()), *entries_, file_.header());
}

ExtentIndex<UnwindTable::Entry> UnwindTable::read_all() const {
  std::vector<Entry> entries;
  std::uint64_t next = 0;
  for (std::uint64_t at = 0;; at = next) {
    if (const auto extent = read_entry(at, next)) entries.push_back({*extent});
    if (next <= at) break;
  }
  file_.release_pages();
  return ExtentIndex(std::move(entries));
}

}  // namespace profilt
