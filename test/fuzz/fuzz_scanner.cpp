// The scanner against nlohmann_json, and every kernel and split against the scalar one.

#include <cstdlib>

#include "support/json_oracle.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string trace = test::scan_trace(text, json::kernels().back(), size + 1);
  for (const json::Kernel& kernel : json::kernels()) {
    if (test::scan_trace(text, kernel, size + 1) != trace) std::abort();
  }
  if (test::scan_trace(text, json::kernels().front(), 1 + size % 97) != trace) std::abort();

  const bool accepted = trace.ends_with("ok");
  const bool too_deep = trace.find("1,024 deep") != std::string::npos;
  if (!too_deep && accepted != test::oracle_accepts(text).value_or(accepted)) std::abort();
  return 0;
}
