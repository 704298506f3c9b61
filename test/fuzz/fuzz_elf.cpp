// The parts of an ELF file that profilt reads itself. DWARF is left to libdw.

#include <cstdint>
#include <cstdlib>

#include "profilt/error.h"
#include "symbols/elf/plt_stubs.h"
#include "symbols/elf/symbol_table.h"
#include "symbols/elf/unwind_table.h"

namespace profilt {
namespace {

void look_up_each_section(const ElfFile& file) {
  SymbolTable symbols({&file});
  PltStubs stubs(file);
  UnwindTable unwind(file);
  std::vector<std::uint64_t> addresses;
  addresses.reserve(file.sections().size());
  for (const ElfFile::Section& section : file.sections())
    addresses.push_back(section.header.sh_addr + section.header.sh_size / 2);
  symbols.fetch_names(addresses);
  for (const std::uint64_t address : addresses) {
    const auto check = [&](const Extent& extent) {
      if (address - extent.start >= extent.size) std::abort();
    };
    if (const auto symbol = symbols.find(address)) check(symbol->extent);
    if (const PltStubs::Stub* stub = stubs.find(address)) check(stub->extent);
    if (const auto extent = unwind.find(address)) check(*extent);
  }
}

}  // namespace
}  // namespace profilt

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  try {
    const ElfFile file("input", std::string(reinterpret_cast<const char*>(data), size));
    look_up_each_section(file);
    (void)file.module_code_offsets();
    read_mini_debug_info(file);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
