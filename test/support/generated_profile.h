#pragma once

#include <array>
#include <nlohmann/json.hpp>
#include <random>
#include <vector>

namespace profilt::test {

/// One on each side of every change to the tables.
inline constexpr std::array kLayouts{41, 47, 49, 53, 55, 56, 58, 60, 64, 66, 70, 71, 74, 75};

/// The same numbers on every platform, unlike the standard distributions.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }
  bool one_in(int odds) { return below(odds) == 0; }
  nlohmann::json among(const nlohmann::json& choices) { return choices[engine_() % choices.size()]; }

 private:
  std::mt19937 engine_;
};

/// 0 to `count` - 1, or as many as PROFILT_SEEDS says, for a longer search.
std::vector<unsigned> seeds(unsigned count);

/// A small symbolicated profile that uses every kind of reference, with unused and repeated rows, unknown
/// columns, weights and empty threads. Its threads are "main" or "worker N", with tids from 100 and pids 1
/// and 2. Its functions are f0 to f5, l_A_b and two of Lean's runtime. It lasts about 20 ms.
nlohmann::json generate_profile(unsigned seed, int version);

}  // namespace profilt::test
