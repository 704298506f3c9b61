#include <fstream>

#include "fuzz/imported_model.h"
#include "import/folded_stacks.h"
#include "import/perf_header.h"
#include "import/perf_script.h"
#include "import/pprof_reader.h"
#include "import/speedscope.h"
#include "import/v8_profile.h"
#include "os/cleanup.h"

namespace {

template <profilt::Imported (*import)(const profilt::Seekable&)>
profilt::Spool from_copy(profilt::Source& source) {
  profilt::Spool bytes;
  bytes.append(source);
  return import(bytes).json;
}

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
  profilt::fuzz_importer(profilt::is_pprof, from_copy<profilt::import_pprof>, bytes);
  profilt::fuzz_importer(profilt::is_perf_script, from_copy<profilt::import_perf_script>, bytes);
  profilt::fuzz_importer(any_bytes, from_copy<profilt::import_cpuprofile>, bytes);
  profilt::fuzz_importer(any_bytes, from_copy<profilt::import_chrome_trace>, bytes);
  profilt::fuzz_importer(any_bytes, from_copy<profilt::import_speedscope>, bytes);
  if (profilt::is_perf_data(bytes)) fuzz_perf_header(bytes);
  return 0;
}
