#include "fuzz/imported_model.h"
#include "model/import/folded_stacks.h"
#include "model/import/perf_header.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto read = [](std::string_view text, const profilt::Demangler& demangler) {
    profilt::MemorySource source(text);
    return profilt::import_folded(source, demangler);
  };
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  profilt::fuzz_importer(profilt::is_folded, read, bytes);
  (void)profilt::read_perf_header(bytes);  // Too small for a target of its own.
  return 0;
}
