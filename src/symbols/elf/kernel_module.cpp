#include "symbols/elf/kernel_module.h"

namespace profilt {
namespace {

/// The kernel sizes the first two itself, and keeps the third only if it can unload modules.
bool varies_by_kernel(std::string_view name) {
  return name == ".plt" || name == ".text.ftrace_trampoline" || name.starts_with(".exit");
}

}  // namespace

// Code comes first, in the order of the section headers. What runs only at start-up gets memory of its own.
std::map<std::size_t, std::uint64_t> module_code_offsets(const ElfFile& module) {
  constexpr GElf_Xword kCode = SHF_ALLOC | SHF_EXECINSTR;
  std::map<std::size_t, std::uint64_t> offsets;
  std::uint64_t next = 0;
  for (std::size_t index = 0; index < module.sections().size(); ++index) {
    const auto& [name, header, data] = module.sections()[index];
    if ((header.sh_flags & kCode) != kCode || name.starts_with(".init")) continue;
    if (varies_by_kernel(name)) break;
    const std::uint64_t alignment = std::max<std::uint64_t>(header.sh_addralign, 1);
    offsets[index] = (next + alignment - 1) / alignment * alignment;
    next = offsets[index] + header.sh_size;
  }
  return offsets;
}

}  // namespace profilt
