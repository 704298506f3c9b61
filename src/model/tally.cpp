#include "model/tally.h"

#include <algorithm>
#include <cmath>

namespace profilt {

using Index = Model::Index;

void Costs::resize(std::size_t key_count) {
  by_key.resize(key_count);
  sampled.resize(key_count);
  counted.resize(key_count);
}

double magnitude_of(const std::vector<Model::Sample>& samples) {
  double weight = 0;
  for (const Model::Sample& sample : samples) weight += std::abs(sample.weight);
  return weight;
}

double magnitude_of(std::span<const Model::Thread> threads) {
  double weight = 0;
  for (const Model::Thread& thread : threads) weight += magnitude_of(thread.samples);
  return weight;
}

bool has_negative_weights(std::span<const Model::Thread> threads) {
  return std::any_of(threads.begin(), threads.end(), [](const Model::Thread& thread) {
    return std::any_of(thread.samples.begin(), thread.samples.end(),
                       [](const Model::Sample& sample) { return sample.weight < 0; });
  });
}

Tally::Tally(std::span<const Index> parents, std::span<const Model::Thread> threads,
             std::uint64_t samples_before)
    : parents_(parents), before_(samples_before), runs_(parents.size()) {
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

double Tally::weight_of(Run run) const {
  const auto& [start, lost_at_start] = weight_before_[run.first - before_];
  const auto& [end, lost_at_end] = weight_before_[run.end - before_];
  return (end - start) + (lost_at_end - lost_at_start);
}

// A sample's own callers mostly lie just before it, but the next sample is far away.
void Tally::prefetch_ahead_of(Index sample, std::span<const Index> frames) const {
  constexpr Index kAhead = 4;
  if (sample + kAhead >= samples_.size()) return;
  const Index leaf = samples_[sample + kAhead].stack;
  for (Index back = 0; back <= std::min<Index>(leaf, 40); back += 8) {
    __builtin_prefetch(&runs_[leaf - back]);
    __builtin_prefetch(&parents_[leaf - back]);
    __builtin_prefetch(&frames[leaf - back]);
  }
}

void Tally::add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const {
  for (const Model::Sample& sample : samples_)
    costs.by_key[key_of_frame[frames[sample.stack]]].self += sample.weight;
  costs.whole += magnitude_of(samples_);
  for_each_stack(frames, [&](Index stack, Run run) {
    const Key key = key_of_frame[frames[stack]];
    if (!costs.counted[key].insert(run)) return;
    costs.by_key[key].total += weight_of(run);
    costs.sampled[key] = true;
  });
}

}  // namespace profilt
