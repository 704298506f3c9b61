#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "symbols/elf/elf_file.h"
#include "symbols/symbol.h"

namespace profilt {

/// What must be added to all of a library's recorded addresses; nearly always 0.
///
/// lld and mold put code at a higher address than its offset in the file. samply records the offset instead
/// if the code starts in the file's first page, or if it could not open the file. The profile does not say
/// so, and other recorders get it right. So the reading wins that leaves fewer addresses where nothing can
/// run, and only a tie is settled by the layout.
std::uint64_t address_shift(const ElfFile& binary, std::span<const Address> addresses,
                            const std::function<bool(std::uint64_t)>& is_in_function);

}  // namespace profilt
