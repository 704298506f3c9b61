#include "views/html/source_lines.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "views/figures.h"

namespace profilt {
namespace {

/// Gives each distinct value a key, from 1. Frames that have no such value share key 0.
template <typename Value>
Key key_of(std::map<Value, Key>& keys, const Value& value) {
  return keys.try_emplace(value, static_cast<Key>(keys.size() + 1)).first->second;
}

Cost denoised(const Cost& cost) { return {profilt::denoised(cost.self), profilt::denoised(cost.total)}; }

bool costlier(const Cost& a, const Cost& b) {
  return std::pair(std::abs(a.self), std::abs(a.total)) > std::pair(std::abs(b.self), std::abs(b.total));
}

}  // namespace

std::vector<SourceFile::Line> SourceFile::hot_lines() const {
  std::vector<Line> hot = lines;
  std::erase_if(hot, [](const Line& line) { return line.cost.self == 0; });
  std::stable_sort(hot.begin(), hot.end(),
                   [](const Line& a, const Line& b) { return costlier(a.cost, b.cost); });
  return hot;
}

std::string normal_path(const std::string& path) { return std::filesystem::path(path).lexically_normal(); }

std::vector<SourceFile> count_lines(const CallTree& tree) {
  const Model& model = tree.model();
  std::map<std::string, Key> file_keys;
  std::vector<Key> file_of_function;
  file_of_function.reserve(model.functions.size());
  for (const Model::Function& function : model.functions) {
    file_of_function.push_back(function.file.empty() ? 0 : key_of(file_keys, normal_path(function.file)));
  }

  std::map<std::pair<Key, std::uint32_t>, Key> line_keys;
  std::vector<Key> line_of_frame;
  std::vector<Model::Index> function_of_line(model.frames.size() + 1);
  for (const Model::Frame& frame : model.frames) {
    const Key file = file_of_function[frame.function];
    line_of_frame.push_back(file == 0 || frame.line == 0 ? 0 : key_of(line_keys, {file, frame.line}));
    function_of_line[line_of_frame.back()] = frame.function;
  }
  if (line_keys.empty()) return {};

  const Costs by_file = tree.count(tree.keys_of_frames(file_of_function), file_keys.size() + 1);
  const Costs by_line = tree.count(line_of_frame, line_keys.size() + 1);
  std::vector<SourceFile> files(file_keys.size() + 1);
  for (const auto& [path, key] : file_keys)
    files[key] = {.path = path, .cost = denoised(by_file.by_key[key])};
  for (const auto& [place, key] : line_keys) {
    if (!by_line.sampled[key]) continue;
    files[place.first].lines.push_back({place.second, denoised(by_line.by_key[key]), function_of_line[key]});
  }

  std::erase_if(files, [](const SourceFile& file) { return file.lines.empty(); });
  std::stable_sort(files.begin(), files.end(),
                   [](const auto& a, const auto& b) { return costlier(a.cost, b.cost); });
  return files;
}

}  // namespace profilt
