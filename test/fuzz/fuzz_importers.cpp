#include <fstream>

#include "fuzz/imported_model.h"
#include "import/importers.h"
#include "import/perf_header.h"
#include "os/cleanup.h"

namespace {

void fuzz_perf_header(std::string_view bytes) {
  const profilt::ScratchDirectory scratch;
  const std::string path = scratch / "perf.data";
  std::ofstream(path) << bytes;
  (void)profilt::read_perf_header(path);
}

bool any_bytes(std::string_view /*head*/) { return true; }

}  // namespace

// One target for several formats, since each target costs a link. Each refuses the others' files at once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  profilt::fuzz_importer(profilt::is_folded, profilt::import_folded, bytes);
  (void)profilt::is_surely_folded(bytes);
  profilt::fuzz_importer(profilt::is_pprof, profilt::import_pprof, bytes);
  profilt::fuzz_importer(profilt::is_perf_script, profilt::import_perf_script, bytes);
  profilt::fuzz_importer(any_bytes, profilt::import_cpuprofile, bytes);
  profilt::fuzz_importer(any_bytes, profilt::import_chrome_trace, bytes);
  profilt::fuzz_importer(any_bytes, profilt::import_speedscope, bytes);
  if (profilt::is_perf_data(bytes)) fuzz_perf_header(bytes);
  return 0;
}
