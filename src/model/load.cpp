#include "model/load.h"

#include <cctype>

#include "model/gprof.h"
#include "model/llvmprof.h"

namespace profilt {
namespace {

constexpr Importer kImporters[] = {
    {"llvmprof", false, is_llvmprof, import_llvmprof},
    {"gprof", true, is_gprof, import_gprof},
};

/// Room for a title, or for the program's own output, above gprof's table.
constexpr std::size_t kHeadSize = 256 << 10;

/// Files of which the Firefox profile reader could only say that they are not JSON.
void refuse_near_miss(std::string_view head) {
  if (head.starts_with(std::string_view("gmon\1\0", 6)) || head.starts_with(std::string_view("gmon\0", 5))) {
    throw BadInput("this is gprof's raw data; give the output of `gprof -b PROGRAM gmon.out` instead");
  }
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && std::isalnum(static_cast<unsigned char>(head[first])) != 0) {
    throw BadInput("this text is not a profile; expected a Firefox profile, gprof's output or llvmprof.out");
  }
}

}  // namespace

const Importer* find_importer(Input& input) {
  return input.reading([&]() -> const Importer* {
    const std::string head = input.head(kHeadSize);
    for (const Importer& importer : kImporters) {
      if (importer.recognises(head)) return &importer;
    }
    refuse_near_miss(head);
    return nullptr;
  });
}

Loaded load_model(Input& input, const Reading& reading, Need need) {
  const Importer* importer = find_importer(input);
  if (importer == nullptr) return read_profile(input, reading, need);
  return input.reading([&] {
    return select_from(importer->import(input.open()->read_all(), Demangler(reading.names)),
                       reading.selection);
  });
}

std::string read_contents(Input& input) {
  return input.reading([&] { return input.open()->read_all(); });
}

}  // namespace profilt
