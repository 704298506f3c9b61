#include "passes/symbolicate/sites.h"

#include <cmath>
#include <unordered_map>

namespace profilt {

std::vector<Site> sites_of(Scope& scope) {
  const std::vector<FunctionText> functions = describe_functions(scope);
  const std::vector<Row> libraries = libraries_of_frames(scope);
  const std::vector<Row>& funcs = scope.frames.indexes("func");
  const std::vector<double>& addresses = scope.frames.numbers("address");
  const std::vector<double>& lines = scope.frames.numbers("line");
  const std::vector<double>& depths = scope.frames.numbers("inlineDepth");

  std::vector<Site> sites(scope.frames.size());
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
