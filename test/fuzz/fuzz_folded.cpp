#include "fuzz/imported_model.h"
#include "model/import/folded_stacks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto read = [](std::string_view text, const profilt::Demangler& demangler) {
    profilt::MemorySource source(text);
    return profilt::import_folded(source, demangler);
  };
  profilt::fuzz_importer(profilt::is_folded, read, {reinterpret_cast<const char*>(data), size});
  return 0;
}
