#include "model/file_pairing.h"

#include <algorithm>

#include "text/plain_text.h"

namespace profilt {
namespace {

/// With its last separator.
std::string_view directory_of(std::string_view path) { return path.substr(0, path.find_last_of("/\\") + 1); }

/// What two paths have before the components that they end with alike.
using Move = std::pair<std::string_view, std::string_view>;

Move move_between(std::string_view a, std::string_view b) {
  Move move(directory_of(a), directory_of(b));
  while (!move.first.empty() && !move.second.empty()) {
    a = move.first.substr(0, move.first.size() - 1);
    b = move.second.substr(0, move.second.size() - 1);
    if (file_name_of(a) != file_name_of(b)) break;
    move = {directory_of(a), directory_of(b)};
  }
  return move;
}

std::string_view common_directory(const Move& move) {
  return directory_of({move.first.begin(), std::ranges::mismatch(move.first, move.second).in1});
}

}  // namespace

std::string_view file_name_of(std::string_view path) { return path.substr(directory_of(path).size()); }

void FilePairing::add(std::size_t run, const Model& model) {
  std::map<std::string_view, std::size_t> seen;
  const auto add_home = [&](const std::string& name, const std::string& path) {
    if (path.empty()) return;
    const auto [file, is_new] = seen.try_emplace(path);
    if (is_new) {
      const auto& [normal, number] = *numbers_.try_emplace(normal_path(path), files_.size()).first;
      if (number == files_.size()) files_.push_back({normal});

      files_[file->second = number].runs.add(run);
    }
    homes_[std::hash<std::string>()(name + '/' + std::string(file_name_of(path)))].insert(file->second);
  };
  for (const Model::Function& function : model.functions) {
    add_home(function.name, function.file);
    add_home(function.name, function.site.file);
  }
}

std::map<FilePairing::Pair, int> FilePairing::candidates() const {
  std::map<Pair, int> shared;
  for (const auto& [name, files] : homes_) {
    for (auto a = files.begin(); a != files.end(); ++a) {
      for (auto b = std::next(a); b != files.end(); ++b) {
        if (!files_[*a].runs.overlaps(files_[*b].runs)) ++shared[{*a, *b}];
      }
    }
  }
  return shared;
}

void FilePairing::pair(const RunSet& one_side, const RunSet& other_side) {
  std::set<std::string_view> lasting_directories;
  for (const File& file : files_) {
    if (file.runs.overlaps(one_side) && file.runs.overlaps(other_side))
      lasting_directories.insert(directory_of(file.path));
  }
  const std::map<Pair, int> shared = candidates();
  const auto move_of = [&](Pair pair) {
    return move_between(files_[pair.first].path, files_[pair.second].path);
  };
  std::map<Move, int> support;
  for (const auto& [pair, functions] : shared) support[move_of(pair)] += functions;

  std::multimap<std::pair<std::size_t, int>, Pair, std::greater<>> likeliest;
  for (const auto& [pair, functions] : shared) {
    const Move move = move_of(pair);
    likeliest.emplace(std::pair(files_[pair.first].path.size() - move.first.size(), support[move]), pair);
  }
  // One function in two folders of a checkout that stayed where it was is a pair of namesakes.
  std::erase_if(likeliest, [&](const auto& entry) {
    const Move move = move_of(entry.second);
    return support[move] == 1 && lasting_directories.contains(common_directory(move));
  });

  for (std::size_t file = 0; file < files_.size(); ++file) same_as_.push_back(file);
  for (const auto& [likeness, pair] : likeliest) {
    const std::size_t a = first_of(pair.first);
    const std::size_t b = first_of(pair.second);
    if (files_[a].runs.overlaps(files_[b].runs)) continue;
    files_[a].runs.add(files_[b].runs);
    same_as_[b] = a;
  }
}

std::size_t FilePairing::first_of(std::size_t file) const {
  while (same_as_[file] != file) file = same_as_[file];
  return file;
}

const FilePairing::File* FilePairing::find(const std::string& path) const {
  const auto entry = path.empty() ? numbers_.end() : numbers_.find(normal_path(path));
  return entry == numbers_.end() ? nullptr : &files_[first_of(entry->second)];
}

}  // namespace profilt
