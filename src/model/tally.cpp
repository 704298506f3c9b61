#include "model/tally.h"

#include <algorithm>
#include <cmath>
#include <utility>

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
    : before_(samples_before), blocks_(parents.size() / 64 + 1), has_samples_(parents.size(), true) {
  find_chains(parents, threads);
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) ++chains_[chain_of(sample.stack)].size;
  }
  samples_.resize(place_runs());
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples)
      samples_[chains_[chain_of(sample.stack)].end++] = sample;
  }
  sum_weights();
}

void Tally::find_chains(std::span<const Index> parents, std::span<const Model::Thread> threads) {
  const auto end_at = [this](Index stack) {
    if (stack != Model::kNone) blocks_[stack / 64].ends |= 1ULL << stack % 64;
  };
  const auto count = static_cast<Index>(parents.size());
  for (Index row = 0; row < count; ++row) {
    if (parents[row] + 1 == row) continue;
    end_at(row - 1);
    end_at(parents[row]);
  }
  end_at(count - 1);
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) end_at(sample.stack);
  }
  Index first = 0;
  for (Index number = 0; number < blocks_.size(); ++number) {
    blocks_[number].chains_before = static_cast<Index>(chains_.size());
    for (std::uint64_t ends = blocks_[number].ends; ends != 0; ends &= ends - 1) {
      const Index last = 64 * number + static_cast<Index>(std::countr_zero(ends));
      chains_.push_back(
          {first, last, parents[first] == Model::kNone ? Model::kNone : chain_of(parents[first])});
      first = last + 1;
    }
  }
}

// Leaves each run's end where its own samples go, after its callees'.
Index Tally::place_runs() {
  for (auto chain = chains_.rbegin(); chain != chains_.rend(); ++chain) {
    if (chain->parent != Model::kNone) chains_[chain->parent].size += chain->size;
  }
  Index count = 0;
  for (Chain& chain : chains_) {
    Index& next = chain.parent != Model::kNone ? chains_[chain.parent].end : count;
    chain.end = std::exchange(next, next + chain.size);
    if (chain.size == 0) std::fill_n(has_samples_.begin() + chain.first, chain.last + 1 - chain.first, false);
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

void Tally::for_each_chain(std::span<const Index> frames,
                           const std::function<void(const Chain&)>& visit) const {
  std::vector<const Chain*> order;
  for (Index first = 0; first < samples_.size(); ++first) {
    const std::ptrdiff_t done = std::ssize(order);
    for (Index at = chain_of(samples_[first].stack);
         at != Model::kNone && chains_[at].end - chains_[at].size == first; at = chains_[at].parent)
      order.push_back(&chains_[at]);
    std::reverse(order.begin() + done, order.end());
  }
  // The next one lies far away.
  constexpr std::size_t kAhead = 4;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Chain& ahead = *order[std::min(at + kAhead, order.size() - 1)];
    for (const Index stack : {ahead.first, ahead.first + (ahead.last - ahead.first) / 2, ahead.last})
      __builtin_prefetch(&frames[stack]);
    visit(*order[at]);
  }
}

void Tally::add(std::span<const Index> frames, const std::vector<Key>& key_of_frame, Costs& costs) const {
  for (const Model::Sample& sample : samples_)
    costs.by_key[key_of_frame[frames[sample.stack]]].self += sample.weight;
  costs.whole += magnitude_of(samples_);
  for_each_chain(frames, [&](const Chain& chain) {
    const Run run = run_of(chain);
    const double weight = weight_of(run);
    const std::span keys(key_of_frame);
    const std::span counted(costs.counted);
    for (const Index frame : frames.subspan(chain.first, chain.last + 1 - chain.first)) {
      const Key key = keys[frame];
      if (!counted[key].insert(run)) continue;
      costs.by_key[key].total += weight;
      if (!costs.sampled[key]) costs.sampled[key] = true;
    }
  });
}

}  // namespace profilt
