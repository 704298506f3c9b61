// Put in depth-first order, the samples below any stack are one run. A key's total is the weight of the union
// of its stacks' runs, and since runs either nest or follow each other, one sweep finds it.

#include "model/tally.h"

#include <algorithm>
#include <cmath>

namespace profilt {
namespace {

using Index = Model::Index;

struct Run {
  Index size = 0;
  Index end = 0;
};

constexpr Index kAhead = 4;

/// A sample's own callers mostly lie just before it, but the next sample is far away.
void prefetch_callers(Stacks stacks, const std::vector<Run>& runs, Index leaf) {
  for (Index back = 0; back <= std::min<Index>(leaf, 40); back += 8) {
    __builtin_prefetch(&runs[leaf - back]);
    __builtin_prefetch(&stacks.parents[leaf - back]);
    __builtin_prefetch(&stacks.frames[leaf - back]);
  }
}

/// Gives each stack its run, and returns the samples in that order.
std::vector<Model::Sample> order_samples(std::span<const Index> parents,
                                         std::span<const Model::Thread> threads, std::vector<Run>& runs) {
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) ++runs[sample.stack].size;
  }
  for (std::size_t row = parents.size(); row-- > 0;) {
    if (parents[row] != Model::kNone) runs[parents[row]].size += runs[row].size;
  }
  Index count = 0;
  for (std::size_t row = 0; row < parents.size(); ++row) {
    Index& next = parents[row] != Model::kNone ? runs[parents[row]].end : count;
    runs[row].end = next;
    next += runs[row].size;
  }
  std::vector<Model::Sample> ordered(count);
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) ordered[runs[sample.stack].end++] = sample;
  }
  return ordered;
}

}  // namespace

bool has_negative_weights(std::span<const Model::Thread> threads) {
  return std::any_of(threads.begin(), threads.end(), [](const Model::Thread& thread) {
    return std::any_of(thread.samples.begin(), thread.samples.end(),
                       [](const Model::Sample& sample) { return sample.weight < 0; });
  });
}

void tally(Stacks stacks, const std::vector<Key>& key_of_frame, std::span<const Model::Thread> threads,
           Costs& costs) {
  std::vector<Run> runs(stacks.parents.size());
  const std::vector<Model::Sample> samples = order_samples(stacks.parents, threads, runs);
  std::vector<long double> weight_before{0};  // So that differences keep a double's precision.
  weight_before.reserve(samples.size() + 1);
  for (const Model::Sample& sample : samples) weight_before.push_back(weight_before.back() + sample.weight);

  // Only the keys that occur are touched, since a profile may have many small threads.
  std::vector<Key> keys = key_of_frame;
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::vector<Index> local(key_of_frame.size());
  for (std::size_t frame = 0; frame < local.size(); ++frame) {
    local[frame] =
        static_cast<Index>(std::lower_bound(keys.begin(), keys.end(), key_of_frame[frame]) - keys.begin());
  }

  struct Covered {
    Index start = 0;
    Index end = 0;
  };
  std::vector<Covered> covered(keys.size());
  const auto settle = [&](Index key) {
    costs.by_key[keys[key]].total +=
        static_cast<double>(weight_before[covered[key].end] - weight_before[covered[key].start]);
  };
  for (Index first = 0; first < samples.size(); ++first) {
    const Model::Sample& sample = samples[first];
    if (first + kAhead < samples.size()) prefetch_callers(stacks, runs, samples[first + kAhead].stack);
    costs.by_key[key_of_frame[stacks.frames[sample.stack]]].self += sample.weight;
    costs.whole += std::abs(sample.weight);
    for (Index row = sample.stack; row != Model::kNone && runs[row].end - runs[row].size == first;
         row = stacks.parents[row]) {
      const Index key = local[stacks.frames[row]];
      if (covered[key].end < first) {
        settle(key);
        covered[key].start = first;
      }
      covered[key].end = std::max(covered[key].end, runs[row].end);
    }
  }
  for (Index key = 0; key < keys.size(); ++key) {
    settle(key);
    if (covered[key].end > 0) costs.sampled[keys[key]] = true;
  }
}

}  // namespace profilt
