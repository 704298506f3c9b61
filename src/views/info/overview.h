#pragma once

// What `info` says of a profile.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/anatomy.h"
#include "format/marker_spans.h"
#include "model/read_profile.h"

namespace profilt {

/// The file's own figures are those before `whole`. The rest are of what was selected.
struct Overview {
  /// Each list is by weight, the heaviest first.
  struct Thread {
    std::string name;
    std::string tid;
    std::string pid;
    std::string process;
    double weight = 0;
    double cpu_ms = 0;
    double activity = 0;       ///< One of those two; see `shows_cpu`.
    std::vector<double> busy;  ///< That, in each step of the timeline.
  };

  struct Process {
    std::string name;
    std::string pid;
    double activity = 0;
  };

  struct Library {
    std::string name;
    double weight = 0;  ///< Of the samples that end in it.
    double named = 0;   ///< The share of that, or else of its frames, which has a name, and which has a line.
    double with_lines = 0;
    std::uint64_t unresolved = 0;
  };

  std::string input;
  std::string format;
  std::optional<int> version;
  bool is_gzipped = false;
  bool is_slabs = false;
  bool is_converted = false;  ///< `parts` are then those of the processed profile that it becomes.
  std::uint64_t bytes = 0;
  std::map<std::string_view, std::uint64_t> parts;
  Provenance provenance;
  double start_time_ms = 0;  ///< Since 1970. This and the next are 0 if unknown.
  double interval_ms = 0;
  std::optional<double> duration_ms;
  std::uint64_t resolved = 0;  ///< Addresses that have a name only since they were looked up just now.

  double whole = 0;
  double whole_unselected = 0;
  std::string unit;
  std::optional<double> samples;
  double cut_off = 0;
  std::size_t thread_count = 0;
  std::vector<Thread> threads;  ///< Those that have samples.
  std::vector<Process> processes;
  std::vector<Library> libraries;
  std::uint64_t unresolved = 0;
  std::uint64_t marker_count = 0;
  std::vector<std::pair<std::string, MarkerUse>> markers;  ///< The largest first.

  bool shows_cpu = false;  ///< Idle threads may be sampled too, so CPU time tells better who was busy.
  double from_ms = 0;      ///< Where the timeline starts, as `--range` counts.
  double step_ms = 0;      ///< 0 if there is no timeline.
  std::optional<TimeSpan> sampled;  ///< The first and the last sample.

  std::vector<std::string> notes;
  std::vector<std::string> library_notes;
};

/// Reads the profile once, as `top` does. The timeline has at most `steps`. Throws BadInput.
[[nodiscard]] Overview survey_profile(ProfileFile& profile, const ViewOptions& reading, std::size_t steps);

[[nodiscard]] std::string to_json(const Overview& overview);

}  // namespace profilt
