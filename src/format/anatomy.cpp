#include "format/anatomy.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "format/marker_spans.h"
#include "json/spelling.h"

namespace profilt {
namespace {

std::uint64_t bytes_of(json::Value value) {
  if (!value.exists()) return 0;
  if (const auto slab = binary_array(value)) return slab->count * element_size(slab->type);
  std::uint64_t bytes = value.end() - value.begin();
  for (const json::Value child : value.children()) bytes += bytes_of(child) - (child.end() - child.begin());
  return bytes;
}

/// What was read of the markers with one name.
struct Payloads {
  std::uint64_t count = 0;
  double read = 0;
  double bytes = 0;
};

/// Of a screenshot's image, unless an earlier one had it.
std::size_t image_size(std::string_view payload, const Strings& strings, std::set<Row>& seen) {
  std::vector<json::Child> members;
  json::split(payload, members);
  const Row image = json::to_index(json::find_member(members, "url"));
  return image < strings.size() && seen.insert(image).second ? strings.whole(image).size() : 0;
}

}  // namespace

Provenance provenance_of(const Document& document) {
  const json::Value meta = document.meta();
  Provenance provenance{meta["importedFrom"].string(), meta["product"].string(), meta["oscpu"].string(),
                        static_cast<int>(std::clamp(meta["version"].number().value_or(0), 0.0, 1e9))};
  if (!provenance.recorder.empty()) return provenance;
  // Those who imitate its format, such as simpleperf, write neither of the last two.
  if (meta["gcpoison"].exists() && (meta["toolkit"].exists() || meta["contentEarliestTime"].exists()))
    provenance.recorder = "the Gecko profiler";
  if (meta["doesNotUseFrameImplementation"].exists() && meta["sampleUnits"].exists())
    provenance.recorder = "samply";
  return provenance;
}

std::map<std::string_view, std::uint64_t> sizes_of_parts(const Document& document) {
  using enum TableId;
  constexpr std::pair<TableId, std::string_view> kParts[] = {
      {kMarkers, "markers"},     {kSamples, "samples"},           {kStacks, "stacks"},
      {kFrames, "frames"},       {kFuncs, "functions"},           {kNatives, "functions"},
      {kResources, "functions"}, {kSourceLocations, "functions"}, {kSources, "functions"},
      {kStrings, "strings"},     {kJsAllocations, "allocations"}, {kNativeAllocations, "allocations"}};
  const json::Value root = document.root();
  std::vector<json::Value> owners = root["threads"].children();
  owners.push_back(root["shared"]);
  std::map<std::string_view, std::uint64_t> sizes{{"counters", bytes_of(root["counters"])}};
  for (const json::Value owner : owners) {
    for (const auto& [table, part] : kParts) sizes[part] += bytes_of(owner[key_of(table)]);
    sizes["strings"] += bytes_of(owner[kKeptSymbols]);
  }
  std::uint64_t rest = bytes_of(root);
  for (const auto& [part, bytes] : sizes) rest -= bytes;
  sizes["other"] = rest;
  return sizes;
}

void add_marker_uses(const Markers& markers, const Strings& strings, double share,
                     std::map<std::string, MarkerUse>& by_name) {
  constexpr double kLeastRead = 200;
  const Table& table = markers.table();
  if (table.size() == 0) return;
  Cells names(table.rows(), table.find(column::kName), column::kName);
  Cells payloads(table.rows(), table.find(column::kData), column::kData);
  const double to_read = std::max(kLeastRead, share * table.size());
  std::unordered_map<Row, Payloads> by_row;
  std::set<Row> images;
  for (Row row = 0; row < table.size(); ++row) {
    const Row name = json::to_index(names.next());
    if (name >= strings.size()) continue;
    Payloads& use = by_row[name];
    ++use.count;
    if (row >= to_read) continue;
    const std::string_view payload = payloads.next();
    ++use.read;
    use.bytes += static_cast<double>(
        payload.size() + 1 + (strings[name] == kScreenshotType ? image_size(payload, strings, images) : 0));
  }

  const double stored = table.rows().stored().front().size;
  const double mean_payload = static_cast<double>(bytes_of(table.object()[column::kData])) / stored;
  const double mean_rest = static_cast<double>(bytes_of(table.object())) / stored - mean_payload;
  for (const auto& [name, use] : by_row) {
    MarkerUse& sum = by_name[strings[name]];
    const auto count = static_cast<double>(use.count);
    sum.count += use.count;
    sum.bytes += count * (mean_rest + (use.read > 0 ? use.bytes / use.read : mean_payload));
    sum.is_estimate |= use.read < count;
  }
}

}  // namespace profilt
