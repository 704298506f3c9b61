#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "model/file_pairing.h"
#include "model/grouping.h"

namespace profilt {

enum class Side { kBase, kNew };

/// Numbers the functions, or other groups, of several runs alike: by name, library and file, but never by
/// line. Libraries that only one side has count as one, since a rebuilt program often has a new name. A file
/// matters only where it tells namesakes apart, so a function may move to another.
///
/// That can be settled only after the last run. Until then groups have numbers, and afterwards keys.
class FunctionPairing {
 public:
  explicit FunctionPairing(Grouping grouping) : grouping_(grouping) {}

  /// Equal for groups of equal name, library and path.
  Key number_of(const Model::Function& group);
  [[nodiscard]] std::size_t number_count() const { return entries_.size(); }

  /// `groups` are those of `model`.
  void add_run(Side side, const Model& model, const std::vector<Model::Function>& groups);

  /// Call it once, after the last run.
  void pair();

  [[nodiscard]] Key key_of_number(Key number) const { return entries_[number].key; }

  /// One that no run has gets a new key.
  Key key_of(const Model::Function& group);

  [[nodiscard]] std::size_t key_count() const { return number_of_key_.size(); }

  /// As the new side has it, if that does.
  [[nodiscard]] const Model::Function& group(Key key) const { return entries_[number_of_key_[key]].group; }

 private:
  struct Entry {
    Model::Function group;
    RunSet runs;
    Key key = Model::kNone;
  };

  [[nodiscard]] bool is_on(Side side, const Entry& entry) const;
  [[nodiscard]] bool is_place(const Model::Function& group) const;
  [[nodiscard]] std::string_view name_of(const Model::Function& group) const;
  [[nodiscard]] bool files_tell_apart(const std::vector<Key>& namesakes) const;
  void give_keys(const std::vector<Key>& namesakes);

  Grouping grouping_;
  std::size_t run_count_ = 0;
  std::array<RunSet, 2> sides_;
  FilePairing files_;
  std::map<std::tuple<std::string, std::string, std::string>, Key> numbers_;
  std::vector<Entry> entries_;
  std::vector<Key> number_of_key_;
};

}  // namespace profilt
