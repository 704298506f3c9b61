#include "views/folded.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/call_tree.h"
#include "model/export/exporters.h"
#include "text/plain_text.h"
#include "views/figures.h"

namespace profilt {
namespace {

using Index = Model::Index;

constexpr std::size_t kPieceSize = 256 << 10;

/// The format has no escapes, so what it would misread is replaced.
std::string frame_name(std::string_view name) {
  std::string safe = on_one_line(name);
  std::replace(safe.begin(), safe.end(), ';', ':');
  safe.erase(safe.find_last_not_of(' ') + 1);

  // flamegraph.pl takes "path 3 100" for the two weights of a differential graph.
  const std::size_t space = safe.find_last_not_of("0123456789.");
  if (space != std::string::npos && safe[space] == ' ') safe[space] = '_';
  return safe.empty() ? "(unnamed)" : safe;
}

double choose_scale(const Model& model, std::vector<std::string>& notes) {
  if (model.unit != "seconds" && !has_fractions(model)) return 1;
  notes.push_back("Weights are in " + (model.unit == "seconds" ? "milliseconds"
                                       : model.unit == "ms"    ? "microseconds"
                                                               : "thousandths of " + model.unit));
  const auto vanishes = [](const Model::Sample& sample) {
    return sample.weight != 0 && std::abs(sample.weight) < 0.0005;
  };
  const auto loses = [&](const Model::Thread& thread) {
    return std::ranges::any_of(thread.samples, vanishes);
  };
  if (std::ranges::any_of(model.threads, loses)) notes.back() += "; stacks that round to 0 are left out";
  return 1000;
}

/// By frame. Functions that print alike get the same key, so that no stack is listed twice.
std::vector<Key> number_names(const Model& model, std::vector<std::string>& distinct) {
  std::vector<std::pair<std::string, Index>> names;
  names.reserve(model.functions.size());
  for (const Model::Function& function : model.functions)
    names.emplace_back(frame_name(function.name), static_cast<Index>(names.size()));
  std::ranges::sort(names);
  std::vector<Key> key_of_function(names.size());
  for (auto& [name, function] : names) {
    if (distinct.empty() || distinct.back() != name) distinct.push_back(std::move(name));
    key_of_function[function] = static_cast<Key>(distinct.size() - 1);
  }
  std::vector<Key> keys = function_keys(model);
  for (Key& key : keys) key = key_of_function[key];
  return keys;
}

void write_lines(const Model& model, std::optional<Index> mark_of_base,
                 const std::function<void(std::string_view)>& write, std::vector<std::string>& notes) {
  const double scale = choose_scale(model, notes);
  std::vector<std::string> names;
  std::vector<Key> keys = number_names(model, names);
  // As the highest key, a mark is visited just before the call that it belongs to.
  const auto mark_key = static_cast<Key>(names.size());
  if (mark_of_base) keys[*mark_of_base] = mark_key;

  std::string piece;
  double marked = 0;
  bool any_negative = false;
  walk_calls(model, keys, [&](std::span<const Call> path) {
    const double weight = std::round(path.back().self * scale);
    const bool is_mark = path.back().key == mark_key;
    const double base = std::exchange(marked, is_mark ? weight : 0);
    if (is_mark || (weight == 0 && base == 0)) return;
    any_negative = any_negative || weight < 0 || base < 0;
    for (const Call& call : path) piece.append(names[call.key]).push_back(';');
    piece.back() = ' ';
    if (mark_of_base) piece.append(exact(base)).push_back(' ');
    piece.append(exact(weight)).push_back('\n');
    if (piece.size() >= kPieceSize) {
      write(piece);
      piece.clear();
    }
  });
  write(piece);
  if (any_negative) notes.emplace_back("Some weights are negative; flame graph tools skip those lines");
}

}  // namespace

void write_folded(const Model& model, const std::function<void(std::string_view)>& write,
                  std::vector<std::string>& notes) {
  write_lines(model, std::nullopt, write, notes);
}

// One tree holds both sides. A last frame of its own marks each of the base's samples.
void write_folded_changes(const Model& base, Model model, const std::function<void(std::string_view)>& write,
                          std::vector<std::string>& notes) {
  const auto functions = static_cast<Index>(model.functions.size());
  const auto frames = static_cast<Index>(model.frames.size());
  const auto stacks = static_cast<Index>(model.stacks.size());
  model.functions.insert(model.functions.end(), base.functions.begin(), base.functions.end());
  for (const Model::Frame& frame : base.frames) model.frames.push_back({frame.function + functions});
  for (const auto& [parent, frame] : base.stacks)
    model.stacks.push_back({parent == Model::kNone ? parent : parent + stacks, frame + frames});
  const auto mark = static_cast<Index>(model.frames.size());
  model.frames.emplace_back();
  for (Model::Thread thread : base.threads) {
    for (Model::Sample& sample : thread.samples) {
      model.stacks.push_back({sample.stack + stacks, mark});
      sample.stack = static_cast<Index>(model.stacks.size() - 1);
    }
    model.threads.push_back(std::move(thread));
  }
  if (!model.functions.empty()) write_lines(model, mark, write, notes);
}

}  // namespace profilt
