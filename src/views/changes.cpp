#include "views/changes.h"

#include <algorithm>
#include <cmath>

#include "model/pairing.h"
#include "views/figures.h"

namespace profilt {
namespace {

/// One profile's weights, by the keys of a pairing.
struct Side {
  Side(const Read& read, Grouping grouping, Pairing& pairing) {
    Groups groups(grouping);
    std::vector<Key> key_of_group;
    std::vector<Key> key_of_frame;
    const Loaded loaded = read([&](const Portion& portion) {
      groups.extend(portion);
      const std::vector<Model::Function>& functions = groups.functions(portion.model);
      while (key_of_group.size() < functions.size())
        key_of_group.push_back(pairing.key_of(functions[key_of_group.size()]));
      while (key_of_frame.size() < groups.key_of_frame().size())
        key_of_frame.push_back(key_of_group[groups.key_of_frame()[key_of_frame.size()]]);
      costs.resize(pairing.functions().size());
      portion.tally.add(portion.frames, key_of_frame, costs);
    });
    costs.whole = loaded.whole;
    unit = loaded.model.unit;
    sample_weight = loaded.model.sample_weight;
  }

  /// Returns false, changing nothing, if `new_keys` join two that a sample might both have.
  bool renumber(const std::vector<Key>& new_keys, std::size_t key_count) {
    Costs joined{.whole = costs.whole};
    joined.resize(key_count);
    for (Key key = 0; key < costs.by_key.size(); ++key) {
      if (!costs.sampled[key]) continue;
      if (joined.sampled[new_keys[key]]) return false;
      joined.sampled[new_keys[key]] = true;
      joined.by_key[new_keys[key]] = costs.by_key[key];
    }
    costs = std::move(joined);
    return true;
  }

  Costs costs;
  std::string unit;
  double sample_weight = 0;
};

}  // namespace

// Which libraries count as one is known only once both sides have been read, and their stacks forgotten.
Ranking rank_changes(const Read& base, const Read& now, Grouping grouping) {
  Pairing olds;
  Pairing news;
  Side before(base, grouping, olds);
  Side after(now, grouping, news);
  Pairing pairing(news.functions(), olds.functions());
  const std::vector<Key> new_keys = pairing.keys_of(news.functions());
  const std::vector<Key> old_keys = pairing.keys_of(olds.functions());
  const std::size_t count = pairing.functions().size();
  if (!before.renumber(old_keys, count)) before = Side(base, grouping, pairing);
  if (!after.renumber(new_keys, count)) after = Side(now, grouping, pairing);

  Ranking ranking{.unit = after.unit,
                  .whole = after.costs.whole,
                  .base_whole = before.costs.whole,
                  .sample_weight = std::max(before.sample_weight, after.sample_weight)};
  for (Key key = 0; key < count; ++key) {
    const Cost& old = before.costs.by_key[key];
    const Cost& cost = after.costs.by_key[key];
    const Cost change{denoised(cost.self - old.self), denoised(cost.total - old.total)};
    if (change.self == 0 && change.total == 0) continue;
    ranking.rows.push_back({pairing.functions()[key], change, old, key});
    ranking.rows.back().function.calls = 0;  // They would be one side's, among changes.
  }
  sort_rows(ranking);
  return ranking;
}

bool is_noise(const Ranking& changes, double base, double change) {
  const double variance = (std::abs(base) + std::abs(base + change)) * changes.sample_weight;
  return change != 0 && std::abs(change) <= 2 * std::sqrt(variance);
}

bool is_over_limit(const Ranking& changes) {
  if (!changes.fail_over || !changes.base_whole) return false;
  return denoised(100 * (changes.whole - *changes.base_whole) / *changes.base_whole) > *changes.fail_over;
}

}  // namespace profilt
