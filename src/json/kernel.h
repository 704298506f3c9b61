#pragma once

#include <string_view>
#include <vector>

namespace profilt::json {

/// The scanner's hot loops. Each may stop early, since the scanner's own rules take over from there.
struct Kernel {
  std::string_view name;

  /// Given the byte after a comma in an array, passes over valid numbers and nulls, each with its comma.
  const char* (*skip_numbers)(const char* at, const char* end);

  /// Inside a string, passes over bytes other than quotes, backslashes and control characters.
  const char* (*skip_text)(const char* at, const char* end);
};

/// Those that this processor can run, fastest first. The last is scalar: it leaves every byte to the scanner.
const std::vector<Kernel>& kernels();

}  // namespace profilt::json
