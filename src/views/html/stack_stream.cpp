#include "views/html/stack_stream.h"

#include <algorithm>
#include <optional>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <unordered_map>
#include <utility>

#include "format/pair_map.h"
#include "model/grouping.h"
#include "stream/gzip.h"

namespace profilt {
namespace {

using Index = Model::Index;

struct Stack {
  Index node = 0;
  Index thread = 0;
  double weight = 0;
};

/// One for each node and thread that has samples, in depth-first order.
std::vector<Stack> sampled_stacks(const Model& model) {
  std::vector<std::pair<std::uint64_t, Stack>> samples;
  count_whole(model, [&](const SampleBatch& all) {
    // A run ends with the stack's own samples, after its callees'.
    for (Index thread = 0; thread < model.threads.size(); ++thread) {
      for (const auto& [stack, weight] : model.threads[thread].samples)
        samples.push_back({all.tally.run_of(stack).end, {stack, thread, weight}});
    }
  });
  std::stable_sort(samples.begin(), samples.end(), [](auto& a, auto& b) { return a.first < b.first; });
  std::vector<Stack> stacks;
  for (const auto& [place, sample] : samples) {
    if (!stacks.empty() && stacks.back().node == sample.node && stacks.back().thread == sample.thread) {
      stacks.back().weight += sample.weight;
    } else {
      stacks.push_back(sample);
    }
  }
  return stacks;
}

std::string gzipped(std::string_view bytes) {
  constexpr int kLevel = 4;  // Higher ones take several times as long over these few distinct bytes.
  GzipCompressor compressor(kLevel);
  const GzipPiece piece = compressor.compress(bytes);
  GzipFrame frame;
  frame.add(piece);
  return std::string(GzipFrame::header()).append(piece.deflated).append(frame.trailer());
}

/// Without padding, which browsers do not need.
std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0;
  int count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) text += kDigits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += kDigits[bits << (6 - count) & 63];
  return text;
}

class Packer {
 public:
  explicit Packer(const Model& model)
      : model_(model), depths_(model.stacks.size()), own_numbers_(model.frames.size(), Model::kNone) {
    if (has_leans_header(model)) fold_leans_header(folded_.emplace(model));
  }

  StackStream pack() && {
    for (const Stack& stack : sampled_stacks(model_)) add(stack);
    stream_.text = base64(gzipped(bytes_));
    return std::move(stream_);
  }

 private:
  void put(std::size_t number) { protozero::add_varint_to_buffer(&bytes_, number); }

  Index frame_number(Index node) {
    const StackStream::Frame frame{model_.stacks[node].frame,
                                   (folded_ ? *folded_ : model_).stacks[node].frame};
    Index& number =
        frame.own == frame.grouped
            ? own_numbers_[frame.own]
            : folded_numbers_.try_emplace(std::uint64_t{frame.own} << 32 | frame.grouped, Model::kNone)
                  .first->second;
    if (number == Model::kNone) {
      number = static_cast<Index>(stream_.frames.size());
      stream_.frames.push_back(frame);
      callee_counts_.push_back(0);
    }
    return number;
  }

  void put_call(Index node) {
    const Index frame = frame_number(node);
    const Index caller = path_.empty() ? 0 : path_.back() + 1;
    const Index place = calls_.find_or_add(caller, frame, callee_counts_[caller]);
    put(place);
    if (place == callee_counts_[caller]) {
      ++callee_counts_[caller];
      put(frame);
    }
    path_.push_back(frame);
    depths_[node] = static_cast<Index>(path_.size());
  }

  // In depth-first order, a caller that has been written is on the last stack.
  void add(const Stack& stack) {
    fresh_.clear();
    Index node = stack.node;
    for (; node != Model::kNone && depths_[node] == 0; node = model_.stacks[node].parent)
      fresh_.push_back(node);
    path_.resize(node == Model::kNone ? 0 : depths_[node]);

    const auto [weight, is_new] = weight_numbers_.try_emplace(stack.weight, stream_.weights.size());
    if (is_new) stream_.weights.push_back(stack.weight);
    for (const std::size_t number : {std::size_t{stack.thread}, weight->second, path_.size(), fresh_.size()})
      put(number);
    std::for_each(fresh_.rbegin(), fresh_.rend(), [this](Index call) { put_call(call); });
    stream_.frames[path_.back()].self += stack.weight;
    ++stream_.stack_count;
    stream_.node_count += fresh_.size();
  }

  const Model& model_;
  std::optional<Model> folded_;
  StackStream stream_;
  std::string bytes_;
  std::vector<Index> depths_;  // By node; 0 until it is written.
  std::vector<Index> path_;    // The last stack's frames.
  std::vector<Index> fresh_;
  std::vector<Index> own_numbers_;
  std::unordered_map<std::uint64_t, Index> folded_numbers_;
  std::vector<Index> callee_counts_{0};  // The roots come first, and then each frame's.
  PairMap calls_;
  std::unordered_map<double, std::size_t> weight_numbers_;
};

}  // namespace

StackStream pack_stacks(const Model& model) { return Packer(model).pack(); }

}  // namespace profilt
