#include "model/call_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/sample_batch.h"

namespace profilt {
namespace {

using Index = Model::Index;

/// Recordings have millions of nodes, and stacks thousands deep. So a walk visits each node once instead of
/// once per sample, never recurses, and merges as it goes instead of building a second tree.
class Walk {
 public:
  Walk(const Model& model, const std::vector<Key>& key_of_frame)
      : stacks_(model.stacks), key_of_frame_(key_of_frame), first_child_(stacks_.size(), Model::kNone) {
    std::size_t end = stacks_.size();
    for (const Model::Thread& thread : model.threads) end += thread.samples.size();
    next_sibling_.resize(end);
    sample_weights_.reserve(end - stacks_.size());

    const auto link = [&](std::size_t child, Index parent) {
      Index& first = parent == Model::kNone ? first_root_ : first_child_[parent];
      next_sibling_[child] = std::exchange(first, static_cast<Index>(child));
    };
    for (const Model::Thread& thread : model.threads) {
      for (const Model::Sample& sample : thread.samples) {
        link(stacks_.size() + sample_weights_.size(), sample.stack);
        sample_weights_.push_back(sample.weight);
      }
    }
    // Children come after their parents, so going backwards leaves out exactly the nodes with no sample
    // below.
    for (std::size_t node = stacks_.size(); node-- > 0;) {
      if (first_child_[node] != Model::kNone) link(node, stacks_[node].parent);
    }
  }

  void run(const CallVisitor& visit) {
    queue(first_root_, waiting_);
    std::sort(waiting_.begin(), waiting_.end(), std::greater());
    while (!waiting_.empty() || !path_.empty()) {
      if (waiting_.size() > floor()) {
        enter();
      } else {
        leave(visit);
      }
    }
  }

 private:
  /// A key in the high half and a stack node in the low one. A pair, stored by halves and loaded whole,
  /// stalls.
  using Nodes = std::vector<std::uint64_t>;

  [[nodiscard]] Key next_key() const { return static_cast<Key>(waiting_.back() >> 32); }

  /// Where in `waiting_` the callees of the current call start.
  [[nodiscard]] std::size_t floor() const { return floors_.empty() ? 0 : floors_.back(); }

  /// Appends the stack nodes of a list of children to `nodes`, and returns the weight of its samples.
  double queue(Index child, Nodes& nodes) const {
    double weight = 0;
    for (; child != Model::kNone; child = next_sibling_[child]) {
      if (child < stacks_.size()) {
        nodes.push_back(std::uint64_t{key_of_frame_[stacks_[child].frame]} << 32 | child);
      } else {
        weight += sample_weights_[child - stacks_.size()];
      }
    }
    return weight;
  }

  /// Merges the next siblings that share a key into one call.
  void enter() {
    Call& call = path_.emplace_back();
    call.key = next_key();
    callees_.clear();
    for (; waiting_.size() > floor() && next_key() == call.key; waiting_.pop_back()) {
      call.self += queue(first_child_[static_cast<Index>(waiting_.back())], callees_);
    }
    call.magnitude = std::abs(call.self);
    call.total = call.self;

    floors_.push_back(waiting_.size());
    if (callees_.size() > 1) std::sort(callees_.begin(), callees_.end(), std::greater());
    for (const auto& callee : callees_) waiting_.push_back(callee);
  }

  void leave(const CallVisitor& visit) {
    visit(path_);
    if (path_.size() > 1) {
      path_[path_.size() - 2].magnitude += path_.back().magnitude;
      path_[path_.size() - 2].total += path_.back().total;
    }
    path_.pop_back();
    floors_.pop_back();
  }

  const std::vector<Model::Stack>& stacks_;
  const std::vector<Key>& key_of_frame_;

  // Each node's children form a list. Samples are children too, numbered after the stack nodes.
  std::vector<Index> first_child_;
  std::vector<Index> next_sibling_;
  Index first_root_ = Model::kNone;
  std::vector<double> sample_weights_;

  std::vector<Call> path_;
  Nodes waiting_;  // The callees not yet visited of each call in path_, the next one last.
  std::vector<std::size_t> floors_;
  Nodes callees_;
};

}  // namespace

void walk_calls(const Model& model, const std::vector<Key>& key_of_frame, const CallVisitor& visit) {
  Walk(model, key_of_frame).run(visit);
}

Costs count_keys(const Model& model, const std::vector<Key>& key_of_frame, std::size_t key_count) {
  Costs costs;
  costs.resize(key_count);
  count_whole(model, [&](const SampleBatch& all) { all.tally.add(all.frames, key_of_frame, costs); });
  if (has_negative_weights(model.threads)) costs.whole = whole_of(model);
  return costs;
}

std::vector<Key> function_keys(const Model& model) {
  std::vector<Key> keys(model.frames.size());
  std::ranges::transform(model.frames, keys.begin(), &Model::Frame::function);
  return keys;
}

double whole_of(const Model& model) {
  double sum = 0;
  walk_calls(model, function_keys(model),
             [&](std::span<const Call> path) { sum += std::abs(path.back().self); });
  return sum;
}

}  // namespace profilt
