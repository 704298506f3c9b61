#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace profilt {

/// Where the time went, whatever the input's format. Readers check every index, so views need not.
struct Model {
  using Index = std::uint32_t;
  static constexpr Index kNone = std::numeric_limits<Index>::max();

  /// A function's identity is its index: different functions may have the same name.
  struct Function {
    std::string name;         ///< Demangled, and valid UTF-8.
    std::string lib;          ///< Empty if unknown.
    std::string file;         ///< Empty if unknown.
    std::uint64_t calls = 0;  ///< How often it was called, which only gprof records.
  };

  struct Frame {
    Index function = 0;
    std::uint32_t line = 0;  ///< In the function's file; 0 if unknown.
  };

  /// A node of the call tree. Equal stacks may occur more than once, and some have no sample below them.
  struct Stack {
    Index parent = kNone;  ///< Lower than this node's own index, or kNone for a root.
    Index frame = 0;
  };

  struct Sample {
    Index stack = 0;
    double weight = 1;  ///< Finite; negative in a profile of differences.
  };

  struct Thread {
    std::string name;
    std::vector<Sample> samples;
  };

  std::string unit = "samples";  ///< Of weights: "samples", "ms", "bytes", "seconds" or "counts".
  double interval_ms = 0;        ///< Time between samples; 0 if unknown.
  std::vector<Function> functions;
  std::vector<Frame> frames;
  std::vector<Stack> stacks;
  std::vector<Thread> threads;
};

}  // namespace profilt
