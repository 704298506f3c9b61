// What Lean and Lake leave in a package, each input being taken for every kind of file.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "os/cleanup.h"
#include "passes/theorems/span_text.h"
#include "profilt/error.h"
#include "symbols/lean/declaration_scan.h"
#include "symbols/lean/ilean.h"
#include "symbols/lean/lake.h"
#include "symbols/lean/lean_text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  static const ScratchDirectory package;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  for (const char* name :
       {"lake-manifest.json", "lakefile.toml", "lakefile.lean", "main.trace", "main.rsp", "Main.ilean"})
    std::ofstream(package / name, std::ios::binary) << bytes;

  const lean::Package root = lean::package_at(package / "");
  if (lean::with_dependencies(root).empty()) std::abort();
  lean::linked_objects(lean::Trace(package / "main.trace"), root);
  lean::linking_toolchain(package / "main");
  for (const auto& [name, line] : lean::find_exports(bytes)) {
    if (line == 0 || bytes.find(name) == std::string::npos) std::abort();
  }
  for (const lean::WrittenDeclaration& written : lean::scan_declarations(bytes)) {
    if (written.line == 0 || !bytes.ends_with(written.text)) std::abort();
  }
  for (const char* start : {"Elab.step: ", "Elab.definition.value: ", "Kernel: typechecking declarations ["})
    heading_of(read_span_text(start + bytes).text);
  try {
    const auto ignore = [](std::string_view, const lean::Range&) {};
    lean::read_declarations(package / "Main.ilean", ignore);
    lean::fits_ilean("def «one round» (α : Type) :=\r\n  𝔸\n\ndef main := 1", package / "Main.ilean");
    lean::read_definitions(package / "Main.ilean", ignore);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
