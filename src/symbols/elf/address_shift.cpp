#include "symbols/elf/address_shift.h"

#include <algorithm>

namespace profilt {
namespace {

constexpr std::uint64_t kPage = 4096;
constexpr std::uint64_t kFunctionAlignment = 16;

bool is_executable(const GElf_Phdr& segment) { return (segment.p_flags & PF_X) != 0; }

/// A debug file keeps the binary's addresses but not its offsets. Linkers take the first offset that agrees
/// with the address within the segment's alignment.
std::uint64_t offset_in_binary(const std::vector<GElf_Phdr>& segments, std::size_t index) {
  if (segments[index].p_filesz == segments[index].p_memsz) return segments[index].p_offset;
  std::uint64_t offset = 0;
  for (std::size_t i = 1; i <= index; ++i) {
    offset += segments[i - 1].p_memsz;
    offset += (segments[i].p_vaddr - offset) % std::max(segments[i].p_align, kPage);
  }
  return offset;
}

}  // namespace

std::uint64_t address_shift(const ElfFile& binary, std::span<const Address> addresses,
                            const std::function<bool(std::uint64_t)>& is_in_function) {
  const std::vector<GElf_Phdr>& segments = binary.segments();
  const auto code = std::find_if(segments.begin(), segments.end(), is_executable);
  if (code == segments.end()) return 0;
  const std::uint64_t offset = offset_in_binary(segments, static_cast<std::size_t>(code - segments.begin()));
  if (code->p_vaddr - binary.base() <= offset) return 0;
  const std::uint64_t shift = code->p_vaddr - binary.base() - offset;

  const auto cannot_run = [&](std::uint64_t address) {
    const bool mapped = std::any_of(code, segments.end(), [&](const GElf_Phdr& segment) {
      return is_executable(segment) && Extent{segment.p_vaddr, segment.p_memsz}.contains(address);
    });
    const std::uint64_t block = address - address % kFunctionAlignment;
    const auto is_padding = [&] {
      return !is_in_function(address) && is_in_function(block) && is_in_function(block + kFunctionAlignment);
    };
    return !mapped || is_padding();
  };
  const auto misfits = [&](std::uint64_t by) {
    return std::count_if(addresses.begin(), addresses.end(),
                         [&](Address address) { return cannot_run(binary.base() + address + by); });
  };
  const auto as_recorded = misfits(0);
  if (offset < kPage) return misfits(shift) <= as_recorded ? shift : 0;
  return as_recorded > 0 && misfits(shift) < as_recorded ? shift : 0;
}

}  // namespace profilt
