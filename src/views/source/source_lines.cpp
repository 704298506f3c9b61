#include "views/source/source_lines.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/cut_off.h"
#include "model/grouping.h"
#include "passes/theorems/labels.h"
#include "text/plain_text.h"
#include "views/costs.h"

namespace profilt {
namespace {

bool costlier(const Cost& a, const Cost& b) {
  return std::pair(std::abs(a.self), std::abs(a.total)) > std::pair(std::abs(b.self), std::abs(b.total));
}

std::vector<SourceFile> count_by_place(const Model& model) {
  std::map<std::string, Key> file_keys;
  std::map<std::string, Key> recorded_keys;  // Normalising a path for each frame would be slow.
  std::map<std::pair<Key, std::uint32_t>, Key> line_keys;
  std::vector<Key> file_of_frame;
  std::vector<Key> line_of_frame;
  std::vector<SourceFile::Line> lines(model.frames.size() + 1);
  for (const Model::Frame& frame : model.frames) {
    const Model::Place place = place_of(model, frame);
    const auto [recorded, fresh] = recorded_keys.try_emplace(place.file, 0);
    if (fresh && !place.file.empty()) recorded->second = key_from_one(file_keys, normal_path(place.file));
    const Key file = file_of_frame.emplace_back(recorded->second);
    line_of_frame.push_back(file == 0 || place.line == 0 ? 0 : key_from_one(line_keys, {file, place.line}));
    lines[line_of_frame.back()] = {place.line, {}, frame.function, place};
  }
  if (line_keys.empty()) return {};

  const Costs by_file = count_keys(model, file_of_frame, file_keys.size() + 1);
  const Costs by_line = count_keys(model, line_of_frame, line_keys.size() + 1);
  const std::vector<bool> short_files = lower_bounds(model, file_of_frame, file_keys.size() + 1);
  const std::vector<bool> short_lines = lower_bounds(model, line_of_frame, line_keys.size() + 1);
  std::vector<SourceFile> files(file_keys.size() + 1);
  for (const auto& [path, key] : file_keys)
    files[key] = {.path = path, .cost = denoised(by_file.by_key[key]), .is_lower_bound = short_files[key]};
  for (const auto& [place, key] : line_keys) {
    if (!by_line.sampled[key]) continue;
    SourceFile& file = files[place.first];
    SourceFile::Line& line = file.lines.emplace_back(lines[key]);
    line.is_lower_bound = short_lines[key];
    line.cost = denoised(by_line.by_key[key]);
    // No sample ends in a theorem's frame, but all that checking it took is its own.
    if (model.functions[line.function].lib == label::kTheoremLib) {
      file.cost.self += line.cost.total - line.cost.self;
      line.cost.self = line.cost.total;
    }
  }

  std::erase_if(files, [](const SourceFile& file) { return file.lines.empty(); });
  std::stable_sort(files.begin(), files.end(),
                   [](const auto& a, const auto& b) { return costlier(a.cost, b.cost); });
  return files;
}

}  // namespace

std::vector<SourceFile::Line> SourceFile::hot_lines() const {
  std::vector<Line> hot = lines;
  std::erase_if(hot, [](const Line& line) { return line.cost.self == 0; });
  std::stable_sort(hot.begin(), hot.end(),
                   [](const Line& a, const Line& b) { return costlier(a.cost, b.cost); });
  return hot;
}

std::vector<SourceFile> count_lines(const Model& model) {
  if (!has_leans_header(model)) return count_by_place(model);
  Model folded = model;
  fold_leans_header(folded);
  return count_by_place(folded);
}

}  // namespace profilt
