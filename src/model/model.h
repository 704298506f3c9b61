#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "format/stack_finder.h"
#include "model/cost_kinds.h"

namespace profilt {

/// Where the time went, whatever the input's format. Readers check every index, so views need not.
struct Model {
  using Index = std::uint32_t;
  static constexpr Index kNone = std::numeric_limits<Index>::max();

  /// Each is 0 if unknown. The last two, the whole of a declaration, are known only for Lean.
  struct Lines {
    std::uint32_t line = 0;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  struct Place : Lines {
    std::string file;
  };

  /// A function's identity is its index: different functions may have the same name.
  struct Function {
    std::string name;         ///< Demangled, and valid UTF-8.
    std::string lib;          ///< Empty if unknown.
    std::string file;         ///< Empty if unknown.
    std::uint64_t calls = 0;  ///< How often it was called, which only gprof records.
    Lines lines;
    std::string declaration;  ///< For Lean, the one that it counts for.
    bool is_specialisation = false;
    Place site;
    bool is_outdated = false;  ///< The file of `declaration` was found, but is not of the recorded build.
  };

  struct Frame {
    Index function = 0;
    std::uint32_t line = 0;  ///< In the function's file; 0 if unknown.
    bool is_inlined = false;
    bool is_false_root = false;  ///< A stack that starts here was cut off; see LostRoots.
    bool may_be_lost = false;    ///< Stacks that were cut may have had it, so its total is a lower bound.
  };

  /// Equal stacks may occur more than once, and some have no sample below them.
  using Stack = StackNode;

  struct Sample {
    Index stack = 0;
    double weight = 1;  ///< Finite; negative in a profile of differences.
  };

  /// What a thread did, whatever the weights measure.
  struct Activity {
    double samples = 0;
    std::optional<double> cpu_ms;
    double from_ms = 0;  ///< The first and last event, as `--range` counts time.
    double to_ms = 0;
  };

  struct Thread {
    std::string name;
    std::vector<Sample> samples;
    std::string pid;  ///< Each of these three is empty if unknown.
    std::string tid;
    std::string process;
    std::optional<Activity> activity;  ///< If it was asked for, and is known.
    FrameCosts runtime_costs = {};     ///< Its part of the model's.
  };

  std::string unit = "samples";  ///< Of weights: "samples", "ms", "cycles", "bytes", "seconds" or "counts".
  double interval_ms = 0;        ///< Time between samples; 0 if unknown.
  std::vector<Function> functions;
  std::vector<Frame> frames;
  std::vector<Stack> stacks;
  std::vector<Thread> threads;
  std::vector<RuntimeCosts> runtime_costs;  ///< By frame, if they were asked for.
  double start_time_ms = 0;                 ///< Since 1970; 0 if unknown.
  double sample_weight = 0;                 ///< What a typical sample weighs; 0 unless weights were sampled.
  double duration_ms = 0;                   ///< The wall time of the whole recording; 0 if unknown.
  double cut_off = 0;                       ///< The weight of the stacks that lost frames.
  std::string counted;                      ///< What the weights are of, if their unit does not say.
};

}  // namespace profilt
