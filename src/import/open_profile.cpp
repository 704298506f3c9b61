#include "import/open_profile.h"

#include "demangle/characters.h"
#include "import/folded_stacks.h"
#include "import/gprof.h"
#include "import/llvmprof.h"
#include "import/perf_data.h"
#include "import/perf_header.h"

namespace profilt {
namespace {

struct Importer {
  std::string_view format;
  bool (*recognises)(std::string_view head);
  Spool (*import)(Input& input);
};

template <Spool (*import)(Source&)>
Spool from_contents(Input& input) {
  return import(*input.open());
}

constexpr Importer kImporters[] = {
    {"perf-data", is_perf_data, import_perf_data},
    {"llvmprof", is_llvmprof, from_contents<import_llvmprof>},
    {"gprof", is_gprof, from_contents<import_gprof>},
    {"folded", is_folded, from_contents<import_folded>},
};

/// Room for a title, or for the program's own output, above gprof's table.
constexpr std::size_t kHeadSize = 256 << 10;

const Importer* find_importer(Input& input) {
  // Most inputs say at once what they are, and a batch of small ones would feel the longer look.
  const std::string start = input.head(kSlabsMagic.size());
  if (start == kSlabsMagic || start.starts_with(R"({"meta")")) return nullptr;
  const std::string head = input.head(kHeadSize);
  for (const Importer& importer : kImporters) {
    if (importer.recognises(head)) return &importer;
  }
  return nullptr;
}

/// For files of which ProfileFile can only say that they are not JSON.
void explain_near_miss(std::string_view head) {
  if (head.starts_with(std::string_view("gmon\1\0", 6)) || head.starts_with(std::string_view("gmon\0", 5)))
    throw BadInput("this is gprof's raw data; give the output of `gprof -b PROGRAM gmon.out` instead");
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && (is_alnum(head[first]) || head[first] == '#')) {
    throw WrongKindOfInput(
        "this text is not a profile; expected a Firefox profile, perf.data, folded stacks, gprof's output or "
        "llvmprof.out");
  }
}

}  // namespace

std::string_view foreign_format_of(Input& input) {
  const Importer* const importer = find_importer(input);
  return importer != nullptr ? importer->format : "";
}

std::unique_ptr<ProfileFile> open_profile(Input& input) {
  if (const Importer* const importer = find_importer(input))
    return std::make_unique<ProfileFile>(input, importer->format, importer->import(input));
  const std::string head = input.head(64);
  try {
    return std::make_unique<ProfileFile>(input);
  } catch (const BadInput& fault) {
    if (std::string_view(fault.what()).find("UTF-16") == std::string_view::npos) explain_near_miss(head);
    throw;
  }
}

}  // namespace profilt
