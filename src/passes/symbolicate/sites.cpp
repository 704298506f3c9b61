#include "passes/symbolicate/sites.h"

#include <cmath>
#include <unordered_map>

namespace profilt {

std::vector<Site> sites_of(StackTables& tables) {
  const std::vector<FunctionText> functions = describe_functions(tables);
  const std::vector<Row> libraries = libraries_of_frames(tables);
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<double>& addresses = tables.frames.numbers(column::kAddress);
  const std::vector<double>& lines = tables.frames.numbers(column::kLine);
  const std::vector<double>& depths = tables.frames.numbers(column::kInlineDepth);

  std::vector<Site> sites(tables.frames.size());
  std::unordered_map<std::uint64_t, Detail::Place> inlines;
  for (Row row = 0; row < sites.size(); ++row) {
    const double address = addresses[row];
    if (libraries[row] == kNone || !(address >= 0 && address <= UINT32_MAX) || address != std::trunc(address))
      continue;
    const FunctionText& function = functions[funcs[row]];
    const Detail::Place place = lines[row] > 0           ? Detail::kLine
                                : !function.file.empty() ? Detail::kFile
                                                         : Detail::kNowhere;
    sites[row] = {libraries[row],
                  static_cast<Address>(address),
                  depths[row] > 0,
                  {detail_of_name(function.name), place},
                  function};
    if (!sites[row].inlined) continue;
    Detail::Place& known = inlines.try_emplace(sites[row].key(), Detail::kInlines).first->second;
    if (function.name == kUnknownFunction) known = Detail::kNamelessInlines;
  }
  for (Site& site : sites) {
    const auto known = site.detail.name == Detail::kAddress ? inlines.end() : inlines.find(site.key());
    if (known != inlines.end()) site.detail.place = known->second;
  }
  return sites;
}

}  // namespace profilt
