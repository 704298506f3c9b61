#include "support/profiles.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "model/read_profile.h"
#include "support/files.h"

namespace profilt::test {
namespace {

using Rows = std::vector<std::pair<std::string, std::pair<double, double>>>;

Weights by_name(Rows rows) {
  std::sort(rows.begin(), rows.end());
  Weights weights;
  for (auto& [name, weight] : rows) {
    while (!weights.emplace(name, weight).second) name += '\'';
  }
  return weights;
}

}  // namespace

Weights weights_of(const std::string& path, const SymbolOptions& symbols) {
  Input input(path);
  const Model model =
      read_profile(input, {std::make_shared<Driver>(RewriteOptions{.symbols = symbols})}).model;
  std::map<Model::Index, std::pair<double, double>> counts;
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) {
      std::set<Model::Index> seen;
      for (Model::Index stack = sample.stack; stack != Model::kNone; stack = model.stacks.at(stack).parent) {
        const Model::Index function = model.frames.at(model.stacks.at(stack).frame).function;
        if (stack == sample.stack) counts[function].first += sample.weight;
        if (seen.insert(function).second) counts[function].second += sample.weight;
      }
    }
  }
  Rows rows;
  for (const auto& [index, weight] : counts) {
    rows.emplace_back(model.functions.at(index).name + " (" + model.functions.at(index).lib + ')', weight);
  }
  return by_name(rows);
}

Weights viewer_weights(const std::string& path) {
  Rows rows;
  for (const auto& row : nlohmann::json::parse(read_unzipped(path))) {
    const std::string lib = row["lib"].is_null() ? "" : row["lib"].get<std::string>();
    rows.push_back({demangle(row["name"].get<std::string>()) + " (" + lib + ')',
                    {row["self"].get<double>(), row["total"].get<double>()}});
  }
  return by_name(rows);
}

std::string demo_symbols(const std::string& request) {
  using nlohmann::json;
  const json samply = json::parse(read_bytes(testdata("demo-v5-response.json")));
  const json asked = json::parse(request);
  const json& job = asked.contains("jobs") ? asked["jobs"][0] : asked;
  std::vector<json> known;
  for (const json& result : samply["results"]) {
    known.insert(known.end(), result["stacks"][0].begin(), result["stacks"][0].end());
  }
  json frames = json::array();
  for (const json& place : job["stacks"][0]) {
    for (const json& frame : known) {
      if (frame["module"] == job["memoryMap"][place[0].get<std::size_t>()][0] &&
          std::stoul(frame["module_offset"].get<std::string>(), nullptr, 16) == place[1]) {
        frames.push_back(frame);
      }
    }
  }
  return R"({"results":[{"stacks":[)" + frames.dump() + "]}]}";
}

}  // namespace profilt::test
