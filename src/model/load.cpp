#include "model/load.h"

#include "demangle/characters.h"
#include "model/import/folded_stacks.h"
#include "model/import/gprof.h"
#include "model/import/llvmprof.h"
#include "model/import/perf_data.h"
#include "model/import/select_imported.h"

namespace profilt {
namespace {

template <auto import>
Model import_whole(Source& contents, const Demangler& demangler) {
  return import(contents.read_all(), demangler);
}

constexpr Importer kImporters[] = {
    {"llvmprof", false, is_llvmprof, import_whole<import_llvmprof>},
    {"gprof", true, is_gprof, import_whole<import_gprof>},
    {"folded", false, is_folded, import_folded},
};

/// Room for a title, or for the program's own output, above gprof's table.
constexpr std::size_t kHeadSize = 256 << 10;

/// Files of which the Firefox profile reader could only say that they are not JSON.
void refuse_near_miss(std::string_view head) {
  if (head.starts_with(std::string_view("gmon\1\0", 6)) || head.starts_with(std::string_view("gmon\0", 5))) {
    throw BadInput("this is gprof's raw data; give the output of `gprof -b PROGRAM gmon.out` instead");
  }
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && (is_alnum(head[first]) || head[first] == '#')) {
    throw WrongKindOfInput(
        "this text is not a profile; expected a Firefox profile, perf.data, folded stacks, gprof's output or "
        "llvmprof.out");
  }
}

Loaded load_imported(const Importer& importer, Input& input, const Reading& reading, const Counter& count) {
  if (reading.weight == Weight::kCpu || reading.weight == Weight::kAllocations)
    throw BadInput("it has weights of only one kind; leave out --weight");
  Loaded loaded =
      select_from(importer.import(*input.open(), Demangler(reading.names)), reading.selection, reading.names);
  input.check_not_modified();
  if (count) count_whole(loaded.model, count);
  return loaded;
}

}  // namespace

const Importer* find_importer(Input& input) {
  return input.reading([&]() -> const Importer* {
    const std::string head = input.head(kHeadSize);
    if (is_perf_data(head)) return nullptr;
    for (const Importer& importer : kImporters) {
      if (importer.recognises(head)) return &importer;
    }
    refuse_near_miss(head);
    return nullptr;
  });
}

bool holds_perf_data(Input& input) {
  return input.reading([&] { return is_perf_data(input.head(sizeof "PERFILE2")); });
}

Loaded load_model(Input& input, const Reading& reading, Need need, const Counter& count) {
  if (const Importer* importer = find_importer(input))
    return input.reading([&] { return load_imported(*importer, input, reading, count); });
  if (!holds_perf_data(input)) return read_profile(input, reading, need, count);
  const ScratchDirectory scratch;
  Input converted(import_perf_data(input, scratch));
  return read_profile(converted, reading, need, count);
}

std::string read_contents(Input& input) {
  return input.reading([&] { return input.open()->read_all(); });
}

}  // namespace profilt
