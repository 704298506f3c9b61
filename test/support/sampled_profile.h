#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace profilt::test {

/// "root;...;leaf" and its number of samples. A frame is NAME, or NAME@FILE.
using SampledStacks = std::vector<std::pair<std::string, int>>;

/// A profile of one thread, with a row for each sample, whose functions all lie in one library.
nlohmann::json sampled_profile(const SampledStacks& stacks, double interval_ms = 1);

}  // namespace profilt::test
