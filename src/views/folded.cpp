#include "views/folded.h"

#include <algorithm>
#include <cmath>

#include "views/figures.h"

namespace profilt {
namespace {

constexpr std::size_t kPieceSize = 256 << 10;

/// The format has no escapes, so what it would misread is replaced.
std::string frame_name(std::string_view name) {
  std::string safe;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0xa0 && safe.ends_with('\xc2')) {
      safe.back() = ' ';  // A control character of two bytes.
    } else {
      safe += c == ';' ? ':' : byte < 0x20 || byte == 0x7f ? ' ' : c;
    }
  }
  safe.erase(safe.find_last_not_of(' ') + 1);

  // flamegraph.pl takes "path 3 100" for the two weights of a differential graph.
  const std::size_t space = safe.find_last_not_of("0123456789.");
  if (space != std::string::npos && safe[space] == ' ') safe[space] = '_';
  return safe.empty() ? "(unnamed)" : safe;
}

bool has_fractions(const Model& model) {
  return std::any_of(model.threads.begin(), model.threads.end(), [](const Model::Thread& thread) {
    return std::any_of(thread.samples.begin(), thread.samples.end(), [](const Model::Sample& sample) {
      return sample.weight != std::round(sample.weight);
    });
  });
}

double choose_scale(const Model& model, std::vector<std::string>& notes) {
  if (model.unit != "seconds" && !has_fractions(model)) return 1;
  notes.push_back("Weights are in " + (model.unit == "seconds" ? "milliseconds"
                                       : model.unit == "ms"    ? "microseconds"
                                                               : "thousandths of " + model.unit));
  return 1000;
}

/// Functions that print alike get the same key, so that no stack is listed twice.
std::vector<Key> number_names(const Model& model, std::vector<std::string>& distinct) {
  std::vector<std::string> names;
  names.reserve(model.functions.size());
  for (const Model::Function& function : model.functions) names.push_back(frame_name(function.name));
  distinct = names;
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

  std::vector<Key> keys;
  keys.reserve(names.size());
  for (const std::string& name : names) {
    keys.push_back(
        static_cast<Key>(std::lower_bound(distinct.begin(), distinct.end(), name) - distinct.begin()));
  }
  return keys;
}

}  // namespace

void write_folded(const CallTree& tree, const std::function<void(std::string_view)>& write,
                  std::vector<std::string>& notes) {
  const double scale = choose_scale(tree.model(), notes);
  std::vector<std::string> names;
  const std::vector<Key> keys = number_names(tree.model(), names);

  std::string piece;
  bool any_negative = false;
  tree.walk(tree.keys_of_frames(keys), [&](std::span<const Call> path) {
    const double weight = std::round(path.back().self * scale);
    if (weight == 0) return;
    any_negative = any_negative || weight < 0;
    for (const Call& call : path) piece.append(names[call.key]).push_back(';');
    piece.back() = ' ';
    piece.append(exact(weight)).push_back('\n');
    if (piece.size() >= kPieceSize) {
      write(piece);
      piece.clear();
    }
  });
  write(piece);
  if (any_negative) notes.emplace_back("Some weights are negative; flame graph tools skip those lines");
}

}  // namespace profilt
