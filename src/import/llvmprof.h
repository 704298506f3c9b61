#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace profilt {

/// The `llvmprof.out` of LLVM 3.3 and earlier: a sequence of packets, to which each run appends its own.
namespace llvmprof {

/// Numbered as in the file.
enum class Type { kArguments = 1, kFunction, kBlock, kEdge, kPath, kTrace, kOptimalEdge };

/// An optimal-edge counter that only the program's control-flow graph could supply.
constexpr std::uint64_t kUnmeasured = std::numeric_limits<std::uint64_t>::max();

struct Path {
  std::uint32_t number = 0;
  std::uint64_t count = 0;
};

struct Function {
  std::uint32_t number = 0;
  std::vector<Path> paths;
};

struct Packet {
  Type type = Type::kArguments;
  std::string text;                   ///< The command line, which starts a run. Valid UTF-8.
  std::vector<Function> functions;    ///< Of a path packet.
  std::vector<std::uint64_t> values;  ///< Counters, or a trace's block numbers.
};

struct File {
  std::vector<Packet> packets;  ///< The whole ones: earlier runs outlive one that was cut short.
  std::string error;            ///< Why reading stopped early; empty if it did not.
};

[[nodiscard]] File parse(std::string_view bytes);

/// Every command line, then one packet of each other type: counts added up, and traces joined.
[[nodiscard]] std::vector<Packet> sum_runs(const std::vector<Packet>& packets);

/// "path", "optimal edge" and so on.
[[nodiscard]] std::string_view name_of(Type type);

/// What a packet's first counter counts: function 1, but block or edge 0.
[[nodiscard]] constexpr std::size_t first_number(Type type) { return type == Type::kFunction ? 1 : 0; }

}  // namespace llvmprof

}  // namespace profilt
