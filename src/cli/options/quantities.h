#pragma once

// Durations, sizes and percentages as people write them.

#include <cstdint>
#include <string>

namespace profilt::cli {

/// In milliseconds. A bare number is seconds. Throws UsageError, naming `option`.
double parse_duration(const std::string& option, const std::string& text);

/// In bytes, at least one. k, M and G are powers of 1,000. Throws UsageError, naming `option`.
std::uint64_t parse_size(const std::string& option, const std::string& text);

/// With or without its sign. Throws UsageError, naming `option`.
double parse_percent(const std::string& option, const std::string& text);

/// "14.6 MB"
std::string size_text(double bytes);

}  // namespace profilt::cli
