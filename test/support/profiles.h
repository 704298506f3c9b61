#pragma once

#include <map>
#include <string>
#include <utility>

#include "profilt/rewrite.h"

namespace profilt::test {

/// The least that is a profile, with `entries` as its one string table.
inline std::string profile_with(const std::string& entries) {
  return R"({"meta":{"preprocessedProfileVersion":49},"threads":[{"stringArray":[)" + entries + "]}]}\n";
}

/// The text of such a profile, less the symbols that it kept when it was replaced.
inline std::string without_symbols(std::string text) {
  const std::size_t start = text.find(R"(,"symbolsOfStrings":)");
  return start == std::string::npos ? text : text.erase(start, text.rfind("]]") + 2 - start);
}

/// Self and total weight, by "name (library)".
using Weights = std::map<std::string, std::pair<double, double>>;

/// Counts the slow and obvious way. Functions of one name get a "'" each, so a split one shows.
Weights weights_of(const std::string& path, const SymbolOptions& symbols = {.enabled = false});

/// Reads what the viewer's own code printed, and demangles the names.
Weights viewer_weights(const std::string& path);

/// Answers a request for symbols as samply did for the demo recording.
std::string demo_symbols(const std::string& request);

}  // namespace profilt::test
