#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/model.h"
#include "model/sample_batch.h"

namespace profilt {

enum class Grouping { kFunction, kDeclaration, kLine, kFile, kLibrary };

/// In the order in which `--by` lists them.
inline constexpr std::array kGroupings{Grouping::kFunction, Grouping::kDeclaration, Grouping::kLine,
                                       Grouping::kFile, Grouping::kLibrary};

inline constexpr std::string_view kLeanHeatRemark =
    "Lean's weight is by declaration, not by line. A specialisation counts for its site, though other "
    "callers may share it.";

/// Where a frame's weight is shown. For a Lean specialisation that is its site, which holds the body of the
/// loop or the literal.
Model::Place place_of(const Model& model, const Model::Frame& frame);

/// With debug information, much of a Lean function's own code is seen as calls into lean.h.
bool has_leans_header(const Model& model);

/// Gives those calls the frame of the Lean function that makes them.
void fold_leans_header(Model& model);

/// Sorts a model's frames into groups, also while the model is being read.
class Groups {
 public:
  explicit Groups(Grouping grouping) : grouping_(grouping) {}

  /// Takes in the frames that are new.
  void extend(const Model& model);

  /// Also gives the batch with Lean's header folded, unless the groups are functions. It is valid until the
  /// next call.
  [[nodiscard]] SampleBatch take_in(const SampleBatch& batch);

  [[nodiscard]] const std::vector<Key>& key_of_frame() const { return key_of_frame_; }

  /// By key, each as a function that is named for the group.
  [[nodiscard]] const std::vector<Model::Function>& functions(const Model& model) const {
    return grouping_ == Grouping::kFunction ? model.functions : groups_;
  }

 private:
  Key key_of(const Model& model, const Model::Frame& frame);

  Grouping grouping_;
  bool has_leans_header_ = false;
  std::vector<Model::Index> folded_frames_;
  std::vector<Key> key_of_frame_;
  std::vector<Model::Function> groups_;
  std::map<std::tuple<std::string, std::string, std::string, std::uint32_t, Model::Index>, Key> keys_;
};

/// Makes each group one function, which is named for it. Calls within a group are left out.
void regroup(Model& model, Grouping grouping);

}  // namespace profilt
