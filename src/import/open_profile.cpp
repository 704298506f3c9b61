#include "import/open_profile.h"

#include <algorithm>

#include "demangle/characters.h"
#include "import/folded_stacks.h"
#include "import/gprof.h"
#include "import/llvmprof.h"
#include "import/perf_data.h"
#include "import/perf_script.h"
#include "import/pprof_reader.h"
#include "import/speedscope.h"
#include "import/v8_profile.h"
#include "stream/seekable_input.h"

namespace profilt {
namespace {

struct Importer {
  std::string_view format;
  Imported (*import)(Input& input);
};

template <Spool (*import)(Source&)>
Imported from_stream(Input& input) {
  return {import(*input.open())};
}

template <Imported (*import)(const Seekable&)>
Imported from_contents(Input& input) {
  return import(*seekable(input));
}

constexpr Importer kImporters[] = {
    {"perf-data", [](Input& input) { return Imported{import_perf_data(input)}; }},
    {"perf-script", from_contents<import_perf_script>},
    {"pprof", from_contents<import_pprof>},
    {"cpuprofile", from_contents<import_cpuprofile>},
    {"chrome", from_contents<import_chrome_trace>},
    {"speedscope", from_contents<import_speedscope>},
    {"llvmprof", from_stream<import_llvmprof>},
    {"gprof", from_stream<import_gprof>},
    {"folded", from_stream<import_folded>},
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
  if (!format.empty()) {
    Imported imported = std::ranges::find(kImporters, format, &Importer::format)->import(input);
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
