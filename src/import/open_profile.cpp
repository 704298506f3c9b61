#include "import/open_profile.h"

#include "demangle/characters.h"
#include "import/importers.h"
#include "import/perf_data.h"
#include "stream/seekable_input.h"

namespace profilt {
namespace {

constexpr std::pair<std::string_view, Imported (*)(const Seekable&)> kImporters[] = {
    {"perf-script", import_perf_script},
    {"pprof", import_pprof},
    {"cpuprofile", import_cpuprofile},
    {"chrome", import_chrome_trace},
    {"speedscope", import_speedscope},
    {"llvmprof", import_llvmprof},
    {"gprof", import_gprof},
    {"folded", import_folded},
};

/// For files of which ProfileFile can only say that they are not JSON.
void explain_near_miss(std::string_view head) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && (is_alnum(head[first]) || head[first] == '#')) {
    throw WrongKindOfInput(
        "this text is not a profile; expected a Firefox profile, folded stacks, or the output of perf script "
        "or gprof");
  }
}

}  // namespace

std::unique_ptr<ProfileFile> open_profile(Input& input, const Opening& opening) {
  const std::string_view format = foreign_format_of(input, opening.evidence);
  if (!format.empty() && opening.is_to_be_replaced) throw WrongKindOfInput(std::string(kNeverReplaced));
  if (format == "perf-data") return std::make_unique<ProfileFile>(input, format, import_perf_data(input));
  for (const auto& [name, importer] : kImporters) {
    if (name != format) continue;
    Imported imported = importer(*seekable(input));
    return std::make_unique<ProfileFile>(input, format, std::move(imported.json),
                                         std::move(imported.left_out));
  }
  const std::string head = input.head(64);
  try {
    return std::make_unique<ProfileFile>(input);
  } catch (const BadInput& fault) {
    if (std::string_view(fault.what()).find("UTF-16") == std::string_view::npos) explain_near_miss(head);
    throw;
  }
}

}  // namespace profilt
