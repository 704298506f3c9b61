#pragma once

#include <optional>

#include "format/slabs.h"
#include "stream/input.h"

namespace profilt {

/// What decides how a profile is treated.
struct Summary {
  bool gecko = false;
  double version = 0;         ///< Of the processed format, unless `gecko`.
  bool raw = false;           ///< The viewer would take its functions for addresses still to be resolved.
  bool symbolicated = false;  ///< It says so. Some profiles say neither.
  double start_time_ms = 0;
  double interval_ms = 0;

  /// From this version on, addresses are relative to a library in one list.
  [[nodiscard]] bool can_be_symbolicated() const { return !gecko && version >= 41; }

  [[nodiscard]] bool is_newer_than_known() const { return version > 75; }
};

/// An input that holds a profile, in either container.
class ProfileFile {
 public:
  /// Reads as far as the summary needs, which is a few kilobytes unless `meta` comes late.
  /// Throws WrongKindOfInput for JSON that is no profile, and BadInput.
  explicit ProfileFile(Input& input);

  [[nodiscard]] const Summary& summary() const { return summary_; }

  /// The whole profile as JSON.
  [[nodiscard]] SourcePtr json(Input::Pass pass = Input::Pass::kOneOfSeveral);

  /// Null for a JSON file.
  [[nodiscard]] SlabFile* slabs() { return slabs_ ? &*slabs_ : nullptr; }

 private:
  Input& input_;
  std::optional<SlabFile> slabs_;
  Summary summary_;
};

}  // namespace profilt
