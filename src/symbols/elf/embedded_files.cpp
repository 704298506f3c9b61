// ELF files that have no path of their own.

#include <lzma.h>
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#endif

#include <new>

#include "profilt/error.h"
#include "symbols/elf/elf_file.h"

namespace profilt {

std::unique_ptr<ElfFile> read_mini_debug_info(const ElfFile& binary) {
  constexpr std::size_t kLargest = std::size_t{1} << 28;
  const ElfFile::Section* section = binary.section(".gnu_debugdata");
  if (section == nullptr) return nullptr;
  const std::string name = "the MiniDebugInfo in " + binary.path();
  const auto packed = section->bytes();
  lzma_ret result = LZMA_BUF_ERROR;
  for (std::size_t room = 16 * packed.size() + 4096; result == LZMA_BUF_ERROR && room <= kLargest;
       room *= 2) {
    std::string image(room, '\0');
    std::uint64_t memory = kLargest;
    std::size_t taken = 0;
    std::size_t size = 0;
    result = lzma_stream_buffer_decode(&memory, 0, nullptr, packed.data(), &taken, packed.size(),
                                       reinterpret_cast<std::uint8_t*>(image.data()), &size, room);
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_OK) return std::make_unique<ElfFile>(name, image.substr(0, size));
  }
  throw Error(name + " is damaged");
}

std::unique_ptr<ElfFile> read_own_vdso() {
#ifdef __linux__
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number.
  if (const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR))) {
    // The whole file is mapped, and its section headers come last.
    const std::size_t size = header->e_shoff + std::size_t{header->e_shnum} * header->e_shentsize;
    return std::make_unique<ElfFile>("this kernel's vDSO",
                                     std::string(reinterpret_cast<const char*>(header), size));
  }
#endif
  return nullptr;
}

}  // namespace profilt
