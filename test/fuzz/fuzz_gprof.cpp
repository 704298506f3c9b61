#include "fuzz/imported_model.h"
#include "import/importers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  profilt::fuzz_importer(profilt::is_gprof, profilt::import_gprof, bytes);
  return 0;
}
