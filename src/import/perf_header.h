#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace profilt {

/// Whether a file that starts with `head` is one that `perf record` wrote.
[[nodiscard]] bool is_perf_data(std::string_view head);

/// What samply's import of perf's data does not tell.
struct PerfHeader {
  bool is_piped = false;       ///< By `perf record -o -`.
  bool is_compressed = false;  ///< By `perf record -z`.

  /// Unless samples stand for time: their event, and how many of it each stands for.
  std::string counted;

  /// From the program's start to its first sample, at which samply starts the clock. 0 if unknown.
  double lead_ms = 0;

  /// When that was, if the data is on CLOCK_MONOTONIC; otherwise 0.
  std::uint64_t monotonic_zero_ns = 0;
};

/// What a damaged file lacks is taken to be ordinary.
[[nodiscard]] PerfHeader read_perf_header(const std::string& path);

}  // namespace profilt
