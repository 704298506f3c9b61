#include "model/tally.h"

#include <algorithm>
#include <cmath>

namespace profilt {
namespace {

using Index = Model::Index;

/// The keys that frames have, numbered again. Only those are touched, since a profile may have many small
/// threads.
struct LocalKeys {
  explicit LocalKeys(const std::vector<Key>& key_of_frame) : keys(key_of_frame) {
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    of_frame.reserve(key_of_frame.size());
    for (const Key key : key_of_frame)
      of_frame.push_back(static_cast<Index>(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin()));
  }

  std::vector<Key> keys;
  std::vector<Index> of_frame;
};

}  // namespace

void Costs::resize(std::size_t key_count) {
  by_key.resize(key_count);
  sampled.resize(key_count);
  called.resize(key_count);
  as_root.resize(key_count);
}

bool has_negative_weights(std::span<const Model::Thread> threads) {
  return std::any_of(threads.begin(), threads.end(), [](const Model::Thread& thread) {
    return std::any_of(thread.samples.begin(), thread.samples.end(),
                       [](const Model::Sample& sample) { return sample.weight < 0; });
  });
}

Tally::Tally(std::span<const Index> parents, std::span<const Model::Thread> threads)
    : parents_(parents), runs_(parents.size()) {
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) ++runs_[sample.stack].size;
  }
  samples_.resize(place_runs());
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) samples_[runs_[sample.stack].end++] = sample;
  }
  sum_weights();
}

// Leaves each run's end where its own samples go, after its callees'. Most parents are the row before, and
// what passes between those two stays in a register.
Index Tally::place_runs() {
  Index below = 0;
  for (auto row = static_cast<Index>(parents_.size()); row-- > 0;) {
    below = runs_[row].size += below;
    if (parents_[row] + 1 == row) continue;
    if (parents_[row] != Model::kNone) runs_[parents_[row]].size += below;
    below = 0;
  }
  Index count = 0;
  Index start = 0;
  for (Index row = 0; row < parents_.size(); ++row) {
    Index& next = parents_[row] != Model::kNone ? runs_[parents_[row]].end : count;
    if (parents_[row] + 1 != row) start = next;
    next = start + runs_[row].size;
    runs_[row].end = start;
  }
  return count;
}

void Tally::sum_weights() {
  weight_before_.reserve(samples_.size() + 1);
  for (const Model::Sample& sample : samples_) {
    const auto [sum, lost] = weight_before_.back();
    const double next = sum + sample.weight;
    const double added = next - sum;
    weight_before_.emplace_back(next, lost + (sum - (next - added)) + (sample.weight - added));
  }
}

double Tally::weight_between(Index start, Index end) const {
  return (weight_before_[end].first - weight_before_[start].first) +
         (weight_before_[end].second - weight_before_[start].second);
}

// A sample's own callers mostly lie just before it, but the next sample is far away.
void Tally::prefetch_callers(std::span<const Index> frames, Index leaf) const {
  for (Index back = 0; back <= std::min<Index>(leaf, 40); back += 8) {
    __builtin_prefetch(&runs_[leaf - back]);
    __builtin_prefetch(&parents_[leaf - back]);
    __builtin_prefetch(&frames[leaf - back]);
  }
}

void Tally::add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const {
  constexpr Index kAhead = 4;
  struct Covered {
    Index end = 0;
    Index calls = 0;
    double weight = 0;
  };
  const LocalKeys local(key_of_frame);
  std::vector<Covered> covered(local.keys.size());
  for (Index first = 0; first < samples_.size(); ++first) {
    const Model::Sample& sample = samples_[first];
    if (first + kAhead < samples_.size()) prefetch_callers(frames, samples_[first + kAhead].stack);
    costs.by_key[key_of_frame[frames[sample.stack]]].self += sample.weight;
    costs.whole += std::abs(sample.weight);
    for (Index row = sample.stack; runs_[row].end - runs_[row].size == first; row = parents_[row]) {
      Covered& key = covered[local.of_frame[frames[row]]];
      const Index end = std::max(key.end, runs_[row].end);
      key = {end, key.calls + 1, key.weight + weight_between(std::max(key.end, first), end)};
      if (parents_[row] != Model::kNone) continue;
      --key.calls;
      costs.as_root[key_of_frame[frames[row]]] += weight_between(first, runs_[row].end);
      break;
    }
  }
  for (Index i = 0; i < covered.size(); ++i) {
    const Key key = local.keys[i];
    costs.by_key[key].total += covered[i].weight;
    if (covered[i].end > 0) costs.sampled[key] = true;
    if (covered[i].calls > 0) costs.called[key] = true;
  }
}

}  // namespace profilt
