#include "fuzz/imported_model.h"
#include "import/importers.h"
#include "import/llvmprof.h"
#include "views/llvmprof_listing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const profilt::llvmprof::File file = profilt::llvmprof::parse(bytes);
  for (const auto& packet : profilt::llvmprof::sum_runs(file.packets)) (void)profilt::to_listing(packet);
  (void)profilt::to_json(file.packets);
  profilt::fuzz_importer(profilt::is_llvmprof, profilt::import_llvmprof, bytes);
  return 0;
}
