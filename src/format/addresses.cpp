#include "format/addresses.h"

#include <set>

#include "format/location.h"

namespace profilt {

std::vector<UnnamedFrame> unnamed_frames(const Scope& scope) {
  const std::vector<std::string>& strings = scope.strings.strings;
  const Table frames(scope.tables, "frameTable");
  const Table funcs(scope.tables, "funcTable");
  const Table resources(scope.tables, "resourceTable");
  const Column func = frames.column("func");
  const Column name = funcs.column("name");
  const OptionalColumn address(frames, "address", frame_flag::kAddress);
  const OptionalColumn frame_library(frames, "lib", frame_flag::kAddress);
  const OptionalColumn resource(funcs, "resource", func_flag::kResource);
  const Column resource_library = resources.sparse_column("lib");

  std::vector<UnnamedFrame> unnamed;
  for (Row row = 0; row < frames.size(); ++row) {
    const Row function = func.index(row, funcs.size());
    if (!is_address(strings[name.index(function, strings.size())])) continue;
    std::optional<Row> library;
    if (frame_library.exists()) {
      library = frame_library.index(row, UINT32_MAX);
    } else if (const auto index = resource.index(function, resources.size())) {
      library = resource_library.optional_index(*index, UINT32_MAX);
    }
    if (library && address[row] == address.or_zero(row))
      unnamed.push_back({row, function, *library, address.or_zero(row)});
  }
  return unnamed;
}

Lookups find_addresses(Source& json) {
  std::map<Row, std::set<Address>> wanted;
  const auto choose = [](std::string_view path, json::Kind kind) {
    return take_columns(
        path, kind,
        {"/frameTable/func", "/frameTable/address", "/frameTable/lib", "/frameTable/flags", "/funcTable/name",
         "/funcTable/resource", "/funcTable/flags", "/resourceTable/lib", "/resourceTable/name"});
  };
  const json::Node root = for_each_scope(json, choose, [&](const Scope& scope) {
    for (const UnnamedFrame& frame : unnamed_frames(scope)) wanted[frame.library].insert(frame.address);
  });

  Lookups lookups;
  const std::vector<json::Node>& libs = root["libs"].children;
  for (const auto& [index, addresses] : wanted) {
    if (index >= libs.size()) {
      damaged_profile("a frame is in library " + std::to_string(index) +
                      ", which is out of range: libs has " + std::to_string(libs.size()));
    }
    const json::Node& lib = libs[index];
    lookups[index] = {{lib["name"].string(), lib["path"].string(), lib["debugName"].string(),
                       lib["debugPath"].string(), lib["breakpadId"].string(), lib["codeId"].string()},
                      {addresses.begin(), addresses.end()},
                      {}};
  }
  return lookups;
}

}  // namespace profilt
