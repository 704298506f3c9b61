#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/functions.h"
#include "format/stack_finder.h"
#include "stream/spool.h"

namespace profilt {

/// What an importer knows of a recording as a whole. What it leaves out stays unknown.
struct Description {
  std::string title;
  std::string unit = "samples";  ///< Of weights: "samples", "counts", "ms", "seconds" or "bytes".
  std::string counted = {};      ///< What samples or counts are of, if that is not time.
  double interval_ms = 0;
  double start_time_ms = 0;
  bool has_times = false;  ///< If not, the samples are laid end to end, since the viewer needs times.
};

/// Collects the tables of a profile that is made rather than read. Each `add_` returns the new row.
class ProfileBuilder {
 public:
  struct Sample {
    Row stack = 0;
    double weight = 1;
    double time_ms = 0;
    std::uint64_t calls = 0;  ///< Of the stack's last function.
  };

  explicit ProfileBuilder(Description description);

  /// Names are not demangled. Bytes that are not UTF-8 become U+FFFD. Lines are 0 if unknown.
  Row add_function(const FunctionText& function, std::uint32_t line = 0);
  Row add_frame(Row function, std::uint32_t line = 0);
  /// `parent` is kNone for a root. A stack that is there already is not added again.
  Row add_stack(Row parent, Row frame) { return tree_.find_or_add(parent, frame); }
  Row add_thread(std::string name);
  void add_sample(Row thread, const Sample& sample) { threads_[thread].samples.push_back(sample); }

  /// The profile's JSON, in the format that `--upgrade` writes.
  [[nodiscard]] Spool finish() &&;

 private:
  struct SampledThread {
    std::string name;
    std::vector<Sample> samples;
  };

  [[nodiscard]] std::string skeleton() const;
  void fill(Table& samples, const SampledThread& thread) const;

  Description description_;
  std::unique_ptr<Texts> texts_;
  Scope scope_;
  FunctionAdder functions_{scope_};
  std::vector<StackNode> stacks_;
  StackFinder tree_{stacks_};
  std::vector<SampledThread> threads_;
};

}  // namespace profilt
