// What users write as the values of options: expressions, durations and sizes.

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "cli/options/quantities.h"
#include "json/spelling.h"
#include "profilt/error.h"
#include "text/pattern.h"

namespace {

template <typename Parse>
void unless_refused(Parse parse) try {
  parse();
} catch (const profilt::Error&) {
  return;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  const std::string value(reinterpret_cast<const char*>(data), size);
  unless_refused([&] {
    if (std::isnan(cli::parse_duration("--range", value))) std::abort();
  });
  unless_refused([&] {
    if (cli::parse_size("--max-size", value) == 0) std::abort();
  });
  unless_refused([&] {
    const Pattern pattern(value);
    std::string text = "List.map [λ] α_1 <int>\n";
    const bool found = pattern.found_in(text);
    if (pattern.replace_all(text, "█") && !found) std::abort();
    if (!json::is_utf8(text)) std::abort();
  });
  return 0;
}
