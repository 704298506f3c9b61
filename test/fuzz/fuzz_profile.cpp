// JsonSlabs files, old formats and the tables of JSON profiles: what an edit accepts, it writes so that it
// can be read again.

#include <cstdlib>
#include <set>

#include "format/name_rewriter.h"
#include "rewrite/drafts.h"
#include "rewrite/editor.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// The JSON that a container stands for, after its names were rewritten. Only the rewrite may fail.
std::string through_slabs(std::string_view bytes, const Demangler& demangler) {
  SlabFile slabs(*string_source(std::string(bytes)));
  const std::string renamed = slabs.edited(NameRewriter(demangler).edits(*slabs.skeleton()))->read_all();
  std::optional<SlabFile> reread;
  try {
    reread.emplace(*string_source(renamed));
  } catch (const BadInput&) {
    std::abort();
  }
  return reread->open(0, UINT64_MAX)->read_all();
}

SymbolIndex invent_symbols(const Document& document) {
  std::set<std::pair<Row, Address>> places;
  for (Row number = 0; number < document.group_count(); ++number) {
    for (ThreadGroup group = document.open(number); StackTables & tables : group.stack_tables) {
      for (const Site& site : sites_of(tables)) {
        if (site.library != kNone) places.emplace(site.library, site.address);
      }
    }
  }
  SymbolIndex symbols;
  for (const auto& [library, address] : places)
    symbols.add({library, address},
                {address & ~15U, 16, std::vector<Symbol::Call>(1 + address % 3, {"f", "f.c", 1})});
  return symbols;
}

/// Chosen by the input's size, so that a finding repeats.
PassOptions some_edits(std::size_t bits) {
  const auto has = [&](unsigned bit) { return (bits >> bit & 1) != 0; };
  return {
      {.from_ms = has(0) ? std::optional(1.0) : std::nullopt, .hide_runtime = has(1), .hide_system = has(6)},
      {.minify = true,
       .upgrade = has(2),
       .min_marker_ms = has(3) ? 1.0 : 0,
       .merge_threads = has(4),
       .scrub = has(5)}};
}

void edit_and_reread(const std::string& json, const Demangler& demangler) {
  ThreadBudget threads(1);
  Drafts drafts(threads);
  Spool text;
  text.append(json);
  if (const Summary summary = summarise(*string_source(json)); summary.needs_conversion())
    text = convert_old_profile(text, summary.gecko).json;
  const Document& document = drafts.add(*text.open(0, text.size()));
  check_editable(document.summary());
  const SymbolIndex symbols = invent_symbols(document);
  EditReport report;
  const std::string edited =
      edit_profile(document, some_edits(json.size()), {&demangler, &symbols}, report).json->read_all();
  try {
    if (contents_of(drafts.add(*string_source(edited))).samples != report.kept.samples) std::abort();
  } catch (const BadInput&) {
    std::abort();
  }
}

}  // namespace
}  // namespace profilt

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace profilt;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  const Demangler demangler({});
  try {
    edit_and_reread(bytes.starts_with(kSlabsMagic) ? through_slabs(bytes, demangler) : bytes, demangler);
  } catch (const BadInput&) {
    return 0;
  } catch (const WrongKindOfInput&) {
    return 0;
  }
  return 0;
}
