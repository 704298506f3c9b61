// JsonSlabs files and the tables of JSON profiles: whatever is accepted must still be readable after editing.

#include <cstdlib>

#include "format/addresses.h"
#include "format/name_rewriter.h"
#include "format/slabs/slabs.h"
#include "format/symbol_edits.h"
#include "model/model_reader.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

std::string rewrite_slabs(std::string_view bytes) {
  MemorySource source(bytes);
  SlabFile slabs(source);
  const Demangler demangler({});
  return slabs.edited(NameRewriter(demangler).edits(*slabs.json(SlabFile::Numbers::kOmitted)))->read_all();
}

/// The JSON that a container stands for, after a rewrite. Only the rewrite may fail.
std::string through_slabs(std::string_view bytes) {
  const std::string rewritten = rewrite_slabs(bytes);
  MemorySource source(rewritten);
  std::optional<SlabFile> slabs;
  try {
    slabs.emplace(source);
  } catch (const BadInput&) {
    std::abort();
  }
  return slabs->json(SlabFile::Numbers::kPrinted)->read_all();
}

double weight(Source& json, const Summary& summary) {
  std::vector<std::string> notes;
  const Model model = read_model(json, summary, notes);
  double sum = 0;
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) {
      if (model.frames.at(model.stacks.at(sample.stack).frame).function >= model.functions.size())
        std::abort();
      sum += sample.weight;
    }
  }
  return sum;
}

void read_and_symbolicate(const std::string& json) {
  const Summary summary{.gecko = json.find("\"schema\"") != std::string::npos, .version = 75};
  const double before = weight(*own(json), summary);
  if (summary.gecko) return;
  Lookups lookups = find_addresses(*own(json));
  for (auto& [index, lookup] : lookups) {
    for (const Address address : lookup.addresses) {
      lookup.symbols[address] = {address & ~15U, 16,
                                 std::vector<Symbol::Call>(1 + address % 3, {"f", "f.c", 1})};
    }
  }
  const json::Edits edits = symbol_edits(*own(json), summary, lookups);
  try {
    if (weight(*json::patch(own(json), edits), summary) != before) std::abort();
  } catch (const BadInput&) {
    std::abort();
  }
}

}  // namespace
}  // namespace profilt

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  try {
    read_and_symbolicate(bytes.starts_with(kSlabsMagic) ? through_slabs(bytes) : bytes);
  } catch (const BadInput&) {
    return 0;
  }
  return 0;
}
