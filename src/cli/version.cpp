#include "cli/manual.h"
#include "io/codec.h"

namespace profilt::cli {

std::string version() {
  const auto line = [](const std::string& library, bool present, const std::string& job) {
    return (present ? "with " : "without ") + library + " (" + job + ")\n";
  };
  return "profilt " PROFILT_VERSION "\n" + line("ISA-L", isal_inflater() != nullptr, "fast gzip");
}

}  // namespace profilt::cli
