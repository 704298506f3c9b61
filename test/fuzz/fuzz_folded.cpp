#include "fuzz/imported_model.h"
#include "import/folded_stacks.h"
#include "import/perf_header.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  profilt::fuzz_importer(profilt::is_folded, profilt::import_folded, bytes);
  (void)profilt::read_perf_header(bytes);  // Too small for a target of its own.
  return 0;
}
