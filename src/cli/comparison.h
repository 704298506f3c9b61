#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "stream/output_guard.h"
#include "views/changes.h"

namespace profilt::cli {

/// What a comparison must know of a profile.
struct Measure {
  Measure(const Input& input, const Model& model);

  std::string name;
  std::string unit;
  std::string counted;
  double interval_ms;
};

/// Returns whether samples must be compared as time, since their rates differ. Throws Error if the units do.
/// A rate that only some have gets a note, or if `strict` an Error.
bool check_comparable(std::span<const Measure> runs, bool strict = false);

/// That note; empty if there is none.
[[nodiscard]] std::string note_on_rates(std::span<const Measure> runs);

/// Gives the samples of a model that holds them the time that they stand for.
void count_as_time(Model& model);

[[nodiscard]] bool is_directory_of_runs(const std::string& path);

/// The files in it that may be runs, in order. Throws Error if it cannot be read.
[[nodiscard]] std::vector<std::string> files_of_runs(const std::string& directory);

/// Reads the two sides of a comparison, each a profile or a directory of runs.
class Runs {
 public:
  using Load = std::function<ViewData(Input& input, const Counter& count)>;

  /// `guard` learns of every run. Throws UsageError if both sides are stdin.
  Runs(std::string base, std::string now, OutputGuard& guard);

  /// Has each of `counters` count each run, one run at a time. Returns and throws as `check_comparable`.
  bool count(const Load& load, std::span<Changes> counters, bool strict = false);

  [[nodiscard]] bool has_directory() const {
    return is_directory_of_runs(base_) || is_directory_of_runs(now_);
  }

  /// The run whose whole is the median of its side. For a directory, call `count` first.
  [[nodiscard]] std::shared_ptr<Input> median_run(Side side) const;

  /// Those who may read every run that was counted.
  [[nodiscard]] const Audience& audience() const { return audience_; }

 private:
  struct Run {
    [[nodiscard]] std::shared_ptr<Input> open() const {
      return input ? input : std::make_shared<Input>(path);
    }

    Side side;
    std::string path;
    std::shared_ptr<Input> input;  // Unless it was found in a directory. A pipe cannot be opened twice.
    double whole = 0;
  };

  std::string base_;
  std::string now_;
  std::vector<Run> runs_;
  Audience audience_;
};

}  // namespace profilt::cli
