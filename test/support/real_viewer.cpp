#include "support/real_viewer.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <stdexcept>

#include "support/raw_layouts.h"

namespace profilt::test {

using nlohmann::json;

std::ostream& operator<<(std::ostream& out, const ViewerFunction& function) {
  return out << function.name << " (" << function.lib << ") " << function.self << '/' << function.total;
}

std::vector<ViewerFunction> as_in_viewer(const json& top) {
  std::vector<ViewerFunction> functions;
  for (const json& row : top["functions"]) {
    functions.push_back({row["name"], row["lib"].is_null() ? "" : row["lib"], row["self"], row["total"]});
  }
  std::sort(functions.begin(), functions.end());
  return functions;
}

std::vector<ViewerFunction> viewer_top(const std::string& path) {
  const Outcome outcome = run({"bash", corpus("tools/viewer-top.sh"), path, "0"});
  if (outcome.status != 0) throw std::runtime_error("the viewer did not load " + path + ": " + outcome.err);
  return as_in_viewer({{"functions", json::parse(outcome.out)}});
}

std::string reference_faults(const std::string& path, bool compact) {
  const TempDir dir;
  const bool slabs = read_unzipped(path).starts_with("\xdc\xdfJSLB");
  std::vector<std::string> command{
      "python3", corpus("edit/check_references.py"),
      slabs ? dir.write("expanded.json", read_any_container(path).dump()) : path};
  if (compact) command.emplace_back("--compact");
  const Outcome outcome = run(command);
  return outcome.status == 0 ? "" : "faults:\n" + outcome.out + outcome.err;
}

}  // namespace profilt::test
