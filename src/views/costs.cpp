#include "views/costs.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "views/figures.h"

namespace profilt {

std::vector<RuntimeCosts> costs_by_key(const Model& model, const std::vector<Key>& key_of_frame,
                                       std::size_t key_count) {
  std::vector<RuntimeCosts> costs(model.runtime_costs.empty() ? 0 : key_count);
  for (std::size_t frame = 0; frame < model.runtime_costs.size(); ++frame)
    add_costs(costs[key_of_frame[frame]], model.runtime_costs[frame]);
  return costs;
}

std::string_view meaning_of_cost(std::size_t kind) {
  constexpr std::array<const char*, kCostKinds.size()> kMeanings{
      "an array or a string was copied, mostly because it was still shared when it was updated",
      "numbers outgrew a machine word; UInt64 or a modulus keeps them small",
      "objects were released, or their references counted; fewer short-lived values mean less of it",
      "objects were allocated, such as tuples, closures and boxed numbers",
      "closures were called; @[specialize] or @[inline] on the function that takes them makes such calls "
      "direct",
      "tasks were started or waited for; larger ones need less of it",
      "the rest of the runtime, such as strings, I/O and the kernel's type checker"};
  return kMeanings.at(kind);
}

std::vector<std::string> explain_costs(const std::vector<RuntimeCosts>& costs, double whole, Signs signs) {
  RuntimeCosts sum{};
  for (const RuntimeCosts& each : costs) add_costs(sum, each);
  std::multimap<double, std::size_t, std::greater<>> large;
  for (std::size_t kind = 0; kind < sum.size(); ++kind) {
    const double size = signs == Signs::kShown ? std::abs(sum[kind]) : sum[kind];
    if (size > 0 && size >= kLargeCost * whole) large.emplace(size, kind);
  }
  std::vector<std::string> sentences;
  sentences.reserve(large.size());
  for (const auto& [size, kind] : large) {
    const std::string share = percent(sum[kind], whole);
    sentences.push_back(fmt::format("{} ({}): {}.", kCostKinds[kind],
                                    signs == Signs::kShown ? with_sign(share, sum[kind]) : share,
                                    meaning_of_cost(kind)));
  }
  return sentences;
}

}  // namespace profilt
