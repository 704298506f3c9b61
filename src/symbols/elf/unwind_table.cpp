// libdw splits the section into entries, but does not reveal the range of addresses that an entry covers.

#include "symbols/elf/unwind_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <map>
#include <span>

namespace profilt {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::uint8_t kFormatBits = 0x0f;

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

UnwindTable::UnwindTable(const ElfFile& file) {
  const auto section = file.section(".eh_frame");
  if (!section) return;
  std::vector<Entry> entries;
  std::map<Dwarf_Off, std::uint8_t> encodings;
  Dwarf_CFI_Entry entry;
  Dwarf_Off next = 0;
  for (Dwarf_Off at = 0; dwarf_next_cfi(file.header().e_ident, section->data, true, at, &next, &entry) == 0;
       at = next) {
    if (entry.CIE_id == DW_CIE_ID_64) {
      encodings[at] = address_encoding(entry.cie, file.header());
    } else if (const auto encoding = encodings.find(entry.fde.CIE_pointer); encoding != encodings.end()) {
      if (const auto extent = extent_of(entry.fde, encoding->second, *section, file.header()))
        entries.push_back({*extent});
    }
  }
  functions_ = ExtentIndex(std::move(entries));
}

std::optional<Extent> UnwindTable::find(std::uint64_t address) const {
  const Entry* entry = functions_.find(address);
  return entry != nullptr ? std::optional(entry->extent) : std::nullopt;
}

}  // namespace profilt
