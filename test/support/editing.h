#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/run.h"

namespace profilt::test {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second);

/// All that `top --json` prints. Throws if it fails.
nlohmann::json top_of(const std::string& path, const Arguments& flags = {});

/// One run of the command on a profile.
struct Edited {
  Edited(const nlohmann::json& profile, const Arguments& flags, const std::string& output_name = "out.json");

  /// Throws if the run failed.
  [[nodiscard]] nlohmann::json profile() const;

  TempDir dir;
  std::string input;
  std::string output;
  Outcome outcome;
};

/// The start of a patch from one to the other, which is "[]" if they are equal.
std::string difference(const nlohmann::json& expected, const nlohmann::json& actual);

}  // namespace profilt::test
