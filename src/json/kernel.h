#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace profilt::json {

/// The hot loops. Each may stop early, since its caller's own rules take over from there.
struct Kernel {
  std::string_view name;

  /// Given the byte after a comma in an array, passes over valid numbers and nulls, each with its comma.
  const char* (*skip_numbers)(const char* at, const char* end);

  /// Inside a string, passes over bytes other than quotes, backslashes and control characters.
  const char* (*skip_text)(const char* at, const char* end);

  /// From the start of an element of a valid array, reads integers of up to 8 digits, each with its comma.
  /// Advances `out`, and stops while kIndexesPerStep more would still fit before `out_end`.
  const char* (*read_indexes)(const char* at, const char* end, std::uint32_t*& out,
                              const std::uint32_t* out_end);

  /// Writes integers below 100,000,000, each with a comma, and advances `at` up to the first that is not.
  /// `out` has room for 9 bytes each.
  char* (*write_indexes)(const std::uint32_t*& at, const std::uint32_t* end, char* out);
};

inline constexpr std::ptrdiff_t kIndexesPerStep = 32;

/// Those that this processor can run, fastest first. The last is scalar: it leaves all to the caller.
const std::vector<Kernel>& kernels();

}  // namespace profilt::json
