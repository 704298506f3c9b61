#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "format/functions.h"
#include "format/stack_finder.h"
#include "stream/spool.h"

namespace profilt {

/// What an importer knows of a recording as a whole. What it leaves out stays unknown.
struct Description {
  std::string title;
  std::string unit = "samples";  ///< Of weights: "samples", "counts", "ms", "seconds" or "bytes".
  std::string counted = {};      ///< What the weights are of, if their unit does not say.
  double interval_ms = 0;
  double start_time_ms = 0;
  bool has_times = false;      ///< If not, the samples are laid end to end, since the viewer needs times.
  bool needs_symbols = false;  ///< Some frames have a library and an address, and only that for a name.
};

/// Each but the name is empty if unknown.
struct ThreadText {
  std::string name;
  std::string pid = {};
  std::string tid = {};
  std::string process = {};
  std::string unit = {};  ///< If it is not the description's.

  auto operator<=>(const ThreadText&) const = default;
};

/// Collects the tables of a profile that is made rather than read. Each `add_` returns the new row.
class ProfileBuilder {
 public:
  struct Sample {
    Row stack = 0;  ///< kNone if it has no frames.
    double weight = 1;
    double time_ms = 0;
    std::uint64_t calls = 0;  ///< Of the stack's last function.
  };

  struct Frame {
    Row function = 0;
    std::uint32_t line = 0;
    std::uint32_t inline_depth = 0;
    Row library = kNone;
    std::uint32_t address = 0;  ///< In that library.
  };

  explicit ProfileBuilder(Description description);

  /// It may change until `finish`.
  [[nodiscard]] Description& description() { return description_; }

  /// Names are not demangled. Bytes that are not UTF-8 become U+FFFD. Lines and columns are 0 if unknown.
  Row add_function(const FunctionText& function, std::uint32_t line = 0);
  /// Likewise, unless this has added an equal one.
  Row find_function(const FunctionText& function, std::uint32_t line = 0, std::uint32_t column = 0);
  /// Nor is a library or a frame added again. `build_id` is an ELF file's, in hex, or empty.
  Row add_library(const std::string& path, const std::string& build_id);
  Row add_frame(const Frame& frame);
  Row add_frame(Row function, std::uint32_t line = 0) { return add_frame(Frame{function, line}); }
  /// `parent` is kNone for a root. A stack that is there already is not added again.
  Row add_stack(Row parent, Row frame) { return tree_.find_or_add(parent, frame); }
  Row add_thread(ThreadText thread);
  /// In any order of time.
  void add_sample(Row thread, const Sample& sample) { threads_[thread].samples.push_back(sample); }

  /// For a source that has times and no rate: the usual time between a thread's samples so far.
  void measure_interval();

  /// The profile's JSON, in the format that `--upgrade` writes.
  [[nodiscard]] Spool finish() &&;

 private:
  struct SampledThread : ThreadText {
    std::vector<Sample> samples;
  };

  [[nodiscard]] std::uint64_t checksum() const;
  [[nodiscard]] std::string skeleton() const;
  void fill(Table& samples, SampledThread& thread) const;

  Description description_;
  std::unique_ptr<TextTables> texts_;
  StackTables tables_;
  FunctionAdder functions_{tables_};
  std::unordered_map<std::string, Row> known_functions_;
  PairMap frame_parts_;  // Numbers pairs of a frame's members, and then pairs of those numbers.
  PairMap known_frames_;
  std::map<std::pair<std::string, std::string>, Row> libraries_;
  std::vector<StackNode> stacks_;
  StackFinder tree_{stacks_};
  std::vector<SampledThread> threads_;
};

}  // namespace profilt
