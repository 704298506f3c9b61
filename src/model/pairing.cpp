#include "model/pairing.h"

#include <algorithm>
#include <set>

namespace profilt {

Key FunctionPairing::number_of(const Model::Function& group) {
  const auto [entry, added] =
      numbers_.try_emplace({std::string(name_of(group)), group.lib, group.file}, entries_.size());
  if (added) entries_.push_back({group});
  return entry->second;
}

void FunctionPairing::add_run(Side side, const Model& model, const std::vector<Model::Function>& groups) {
  for (const Model::Function& group : groups) {
    const Key number = number_of(group);
    Entry& entry = entries_[number];
    if (side == Side::kNew && !is_on(Side::kNew, entry)) entry.group = group;  // Its lines may have moved.
    entry.runs.add(run_count_);
  }
  files_.add(run_count_, model);
  sides_.at(static_cast<std::size_t>(side)).add(run_count_++);
}

bool FunctionPairing::is_on(Side side, const Entry& entry) const {
  return entry.runs.overlaps(sides_.at(static_cast<std::size_t>(side)));
}

bool FunctionPairing::is_place(const Model::Function& group) const {
  return (grouping_ == Grouping::kLine || grouping_ == Grouping::kFile) && !group.file.empty() &&
         group.name.starts_with(group.file);
}

// In Lean, a line stands for its declaration.
std::string_view FunctionPairing::name_of(const Model::Function& group) const {
  if (!is_place(group)) return group.name;
  return group.declaration.empty() ? std::string_view(group.name).substr(group.file.size())
                                   : group.declaration;
}

bool FunctionPairing::files_tell_apart(const std::vector<Key>& namesakes) const {
  if (is_place(entries_[namesakes.front()].group)) return true;
  std::set<const FilePairing::File*> files;
  RunSet with_files;
  for (const Key number : namesakes) {
    const FilePairing::File* file = files_.find(entries_[number].group.file);
    if (file == nullptr) continue;
    files.insert(file);
    with_files.add(entries_[number].runs);
  }
  bool is_ever_beside_files = false;
  for (const Key number : namesakes) {
    if (!entries_[number].group.file.empty()) continue;
    if (!entries_[number].runs.overlaps(with_files)) return false;  // A build without debug information.
    is_ever_beside_files = true;
  }
  RunSet runs;
  std::set<std::string_view> names;
  for (const FilePairing::File* file : files) {
    if (file->runs.overlaps(runs) || !names.insert(file_name_of(file->path)).second) return true;
    runs.add(file->runs);
  }
  return is_ever_beside_files;
}

void FunctionPairing::give_keys(const std::vector<Key>& namesakes) {
  const bool by_file = namesakes.size() > 1 && files_tell_apart(namesakes);
  std::map<const FilePairing::File*, Key> keys;
  for (const Key number : namesakes) {
    Entry& entry = entries_[number];
    const auto [key, added] =
        keys.try_emplace(by_file ? files_.find(entry.group.file) : nullptr, key_count());
    if (added) number_of_key_.push_back(number);
    entry.key = key->second;
    if (!is_on(Side::kNew, entries_[number_of_key_[entry.key]])) number_of_key_[entry.key] = number;
  }
}

void FunctionPairing::pair() {
  files_.pair(sides_[0], sides_[1]);
  std::map<std::string_view, RunSet> libraries;
  for (const Entry& entry : entries_) libraries[entry.group.lib].add(entry.runs);

  std::map<std::tuple<bool, std::string_view, std::string_view>, std::vector<Key>> namesakes;
  for (Key number = 0; number < entries_.size(); ++number) {
    const Model::Function& group = entries_[number].group;
    const RunSet& runs = libraries[group.lib];
    const bool is_shared = runs.overlaps(sides_[0]) && runs.overlaps(sides_[1]);

    namesakes[{is_place(group), name_of(group), is_shared ? std::string_view(group.lib) : ""}].push_back(
        number);
  }
  for (const auto& [name, numbers] : namesakes) give_keys(numbers);
}

Key FunctionPairing::key_of(const Model::Function& group) {
  const Key number = number_of(group);
  if (entries_[number].key == Model::kNone) give_keys({number});
  return entries_[number].key;
}

}  // namespace profilt
