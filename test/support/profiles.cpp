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
  const Model model = read_profile(input, {.symbols = symbols}).model;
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

}  // namespace profilt::test
