#include "model/call_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/sample_batch.h"

namespace profilt {

using Index = Model::Index;

class CallTree::Walk {
 public:
  Walk(const CallTree& tree, const std::vector<Key>& key_of_frame)
      : tree_(tree), key_of_frame_(key_of_frame) {}

  void run(const Visitor& visit) {
    queue(tree_.first_root_, waiting_);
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
    const std::vector<Model::Stack>& stacks = tree_.model_.stacks;
    double weight = 0;
    for (; child != Model::kNone; child = tree_.next_sibling_[child]) {
      if (child < stacks.size()) {
        nodes.push_back(std::uint64_t{key_of_frame_[stacks[child].frame]} << 32 | child);
      } else {
        weight += tree_.sample_weights_[child - stacks.size()];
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
      call.self += queue(tree_.first_child_[static_cast<Index>(waiting_.back())], callees_);
    }
    call.magnitude = std::abs(call.self);
    call.total = call.self;

    floors_.push_back(waiting_.size());
    if (callees_.size() > 1) std::sort(callees_.begin(), callees_.end(), std::greater());
    for (const auto& callee : callees_) waiting_.push_back(callee);
  }

  void leave(const Visitor& visit) {
    visit(path_);
    if (path_.size() > 1) {
      path_[path_.size() - 2].magnitude += path_.back().magnitude;
      path_[path_.size() - 2].total += path_.back().total;
    }
    path_.pop_back();
    floors_.pop_back();
  }

  const CallTree& tree_;
  const std::vector<Key>& key_of_frame_;
  std::vector<Call> path_;
  Nodes waiting_;  // The callees not yet visited of each call in path_, the next one last.
  std::vector<std::size_t> floors_;
  Nodes callees_;
};

CallTree::CallTree(const Model& model) : model_(model), first_child_(model.stacks.size(), Model::kNone) {
  std::size_t end = model.stacks.size();
  for (const Model::Thread& thread : model.threads) end += thread.samples.size();
  next_sibling_.resize(end);
  sample_weights_.reserve(end - model.stacks.size());

  const auto link = [&](std::size_t child, Index parent) {
    Index& first = parent == Model::kNone ? first_root_ : first_child_[parent];
    next_sibling_[child] = std::exchange(first, static_cast<Index>(child));
  };
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) {
      link(model.stacks.size() + sample_weights_.size(), sample.stack);
      sample_weights_.push_back(sample.weight);
    }
  }
  // Children come after their parents, so going backwards leaves out exactly the nodes with no sample below.
  for (std::size_t node = model.stacks.size(); node-- > 0;) {
    if (first_child_[node] != Model::kNone) link(node, model.stacks[node].parent);
  }
}

void CallTree::walk(const std::vector<Key>& key_of_frame, const Visitor& visit) const {
  Walk(*this, key_of_frame).run(visit);
}

Costs CallTree::count(const std::vector<Key>& key_of_frame, std::size_t key_count) const {
  Costs costs;
  costs.resize(key_count);
  count_whole(model_, [&](const SampleBatch& all) { all.tally.add(all.frames, key_of_frame, costs); });
  if (has_negative_weights(model_.threads)) costs.whole = whole(function_keys());
  return costs;
}

double CallTree::whole(const std::vector<Key>& key_of_frame) const {
  double sum = 0;
  walk(key_of_frame, [&](std::span<const Call> path) { sum += std::abs(path.back().self); });
  return sum;
}

std::vector<Key> CallTree::keys_of_frames(const std::vector<Key>& key_of_function) const {
  std::vector<Key> keys;
  keys.reserve(model_.frames.size());
  for (const Model::Frame& frame : model_.frames) keys.push_back(key_of_function[frame.function]);
  return keys;
}

std::vector<Key> CallTree::function_keys() const {
  std::vector<Key> identity(model_.functions.size());
  std::iota(identity.begin(), identity.end(), 0);
  return keys_of_frames(identity);
}

double whole_of(const Model& model) {
  const CallTree tree(model);
  return tree.whole(tree.function_keys());
}

}  // namespace profilt
