#pragma once

// The Firefox Profiler's own code, and the checker of indexes, as PROFILT_CORPUS provides them.

#include <compare>
#include <iosfwd>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {

struct ViewerFunction {
  std::string name;  ///< See `ascii_only`.
  std::string lib;   ///< Empty if it has none.
  double self = 0;
  double total = 0;

  auto operator<=>(const ViewerFunction&) const = default;
};

/// With a "?" for each run of other bytes, since profiler-cli garbles a character that spans two of its
/// reads.
std::string ascii_only(const std::string& name);

std::ostream& operator<<(std::ostream& out, const ViewerFunction& function);

/// Every function that the viewer shows for all threads together, sorted. Takes a second or more.
/// Throws if the viewer rejects the profile.
std::vector<ViewerFunction> viewer_top(const std::string& path);

/// The same from what `top --json` prints.
std::vector<ViewerFunction> as_in_viewer(const nlohmann::json& top);

/// The viewer with a profile loaded, from a file or a URL. It asks no symbol server but the one given.
class Viewer {
 public:
  explicit Viewer(const std::string& profile, const std::string& symbol_server = "");

  /// What `profiler-cli` prints. Throws if it fails.
  [[nodiscard]] std::string ask(const std::vector<std::string>& arguments) const;

 private:
  [[nodiscard]] std::vector<std::string> command(const std::vector<std::string>& arguments) const;

  TempDir session_;
  std::string symbol_server_;
  Running daemon_;
};

/// What is wrong with the indexes of a processed profile from version 41 on, in any container; "" if nothing.
/// With `compact`, rows that nothing refers to are faults too.
std::string reference_faults(const std::string& path, bool compact = false);

}  // namespace profilt::test

#define NEEDS_VIEWER()                                                                      \
  NEEDS_CORPUS();                                                                           \
  SKIP_UNLESS(profilt::test::installed("profiler-cli") && profilt::test::installed("jq") && \
                  profilt::test::installed("python3"),                                      \
              "needs profiler-cli, jq and python3")
