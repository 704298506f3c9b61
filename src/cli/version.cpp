#include "cli/options/manual.h"
#include "demangle/native/libiberty.h"
#include "json/kernel.h"
#include "stream/codec.h"
#include "symbols/elf.h"

namespace profilt::cli {

std::string version() {
  const auto line = [](const std::string& library, bool present, const std::string& job) {
    return (present ? "with " : "without ") + library + " (" + job + ")\n";
  };
  return "profilt " PROFILT_VERSION "\n" + line("ISA-L", isal_inflater() != nullptr, "fast gzip") +
         line("elfutils", have_elfutils(), "ELF symbols and DWARF") +
         line("libiberty", have_libiberty(), "C++, Rust and D names") +
         "scanner: " + std::string(json::kernels().front().name) + '\n';
}

}  // namespace profilt::cli
