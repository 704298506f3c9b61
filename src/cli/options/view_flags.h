#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/comparison.h"
#include "cli/options/flags.h"
#include "model/grouping.h"
#include "model/read_profile.h"
#include "stream/input.h"

namespace profilt::cli {

/// How much the filters keep; empty if that is all.
[[nodiscard]] std::string note_on_filters(const ViewData& loaded);

/// If the profile does not say when it was recorded, takes the time of its file, to compare sources' with.
void assume_start_time(Model& model, const Input& input);

/// What the views and `export` share: the input, how it is read, and the filters.
class ViewFlags {
 public:
  [[nodiscard]] std::vector<Option> options();

  /// Checks the options, throwing UsageError. For a command that opens and reads its inputs itself.
  const ViewOptions& resolve();

  /// Checks them likewise, and then opens the input.
  [[nodiscard]] Input open();

  /// In place of `open`, for the input and `base`.
  [[nodiscard]] Runs open_runs(const std::string& base, OutputGuard& guard);

  /// Reads and filters `input`, or another one to compare with it. Notes go to stderr. Call `open` first.
  [[nodiscard]] ViewData load(Input& input, ExtraData need = ExtraData::kDeclarations,
                              const Counter& count = {});

  /// The names of the costliest few, after the filters or without those that go by function.
  [[nodiscard]] std::string hottest(Input& input, Grouping grouping, bool filtered) const;

  /// For a view that needs the recorded paths, and so scrubs each text as it shows it. Call `open` first.
  [[nodiscard]] TextScrubber& scrub_texts_later();

  [[nodiscard]] ProfileFlags& flags() { return flags_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Call `open` first.
  [[nodiscard]] const SourceOptions& sources() const { return reading_.driver->sources(); }

  [[nodiscard]] ThreadBudget& threads() const { return reading_.driver->threads(); }

 private:
  std::string path_;
  std::string weight_;
  ProfileFlags flags_;
  ViewOptions reading_;
  std::set<std::string> said_;
};

}  // namespace profilt::cli
